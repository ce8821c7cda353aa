"""What a participant does in JupyterLab, with mouse and keyboard only."""

import re
import uuid

from workshop.course.execution import read_notebook

CELLS = ".jp-Cell"
RAN = re.compile(r"\[\d+\]")
FOLDED, SAID = ".jp-InputPlaceholder", ".jp-OutputArea-output"
BOX = ".jp-Stdin-input"


def expect(locator):
    from playwright.sync_api import expect

    return expect(locator)


class Participant:
    def __init__(self, page, address, token, folder):
        self.page, self.address, self.token, self.folder = page, address, token, folder

    def opens(self, start_of_name):
        (self.path,) = self.folder.glob(f"{start_of_name}*.ipynb")
        cells = read_notebook(self.path).cells
        self.code = {place: cell.source for place, cell in enumerate(cells) if cell.cell_type == "code"}
        place = f"lab/workspaces/{uuid.uuid4().hex}/tree/{self.folder.name}/{self.path.name}"
        self.page.goto(f"{self.address}/{place}?token={self.token}")
        self.waits_for_kernel()

    def waits_for_kernel(self):
        expect(self.page.locator("#jp-main-statusbar")).to_contain_text("| Idle")

    def reloads(self):
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.page.reload()
        expect(self.page.locator(CELLS).first).to_be_attached()

    def _place(self, text):
        """Of the first code cell that held this text when the lesson was opened."""
        return next(place for place, source in self.code.items() if text in source)

    def cell(self, text):
        return self.page.locator(CELLS).nth(self._place(text))

    def output(self, text):
        return self.cell(text).locator(".jp-OutputArea")

    def selects(self, text):
        self.cell(text).scroll_into_view_if_needed()
        self.cell(text).click(position={"x": 30, "y": 12})

    def starts(self, text):
        self.selects(text)
        self.page.keyboard.press("Shift+Enter")

    def runs(self, *texts):
        """Each of these cells to its end. Returns the last one's output."""
        for text in texts:
            self.starts(text)
            self.waits_for(text)
            self.waits_for_kernel()
        return self.output(texts[-1])

    def waits_for(self, text):
        expect(self._done(text)).to_be_attached()

    def _done(self, text):
        """A folded cell shows no count, so it has to say something."""
        count = self.cell(text).locator(".jp-InputPrompt", has_text=RAN)
        return count.or_(self.cell(text).filter(has=self.page.locator(FOLDED)).locator(SAID)).first

    def changes(self, text, *old_and_new):
        """Always from the cell as it was at first."""
        written = self.code[self._place(text)]
        for old, new in zip(old_and_new[::2], old_and_new[1::2], strict=True):
            assert old in written
            written = written.replace(old, new)
        self.selects(text)
        self.page.keyboard.press("Enter")
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(written)

    def obeys(self, text, answers):
        """Type these answers for as long as this cell asks, and wait for its end."""
        box, done = self.cell(text).locator(BOX), self._done(text)
        for answer in answers:
            expect(box.or_(done).first).to_be_attached()
            if box.count():
                self.types(answer)
        self.waits_for(text)

    def types(self, *answers):
        for answer in answers:
            box = self.page.locator(f"{BOX}:visible").element_handle()
            box.fill(answer)
            box.press("Enter")
            self.page.wait_for_function("box => !box.isConnected", arg=box)

    def chooses(self, menu, *items):
        self.page.locator(".lm-MenuBar-itemLabel").get_by_text(menu, exact=True).click()
        for item in items:
            self.page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()

    def stops(self):
        self.page.locator('[data-command="notebook:interrupt-kernel"]:visible').click()

    def restarts(self):
        self.chooses("Kernel", "Restart Kernel…")
        with self.page.expect_response("**/restart*"):
            self.page.locator(".jp-Dialog .jp-mod-accept").click()
        self.waits_for_kernel()

    def uploads(self, text, path):
        with self.page.expect_file_chooser() as chooser:
            self.output(text).get_by_role("button", name="Upload a file").click()
        chooser.value.set_files(path)
        expect(self.page.locator(".jp-DirListing-item", has_text=path.name)).to_be_visible()

    def downloads(self, text):
        with self.page.expect_download() as download:
            self.output(text).get_by_role("link", name="Download").click()
        return download.value.path().read_bytes()
