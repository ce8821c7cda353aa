"""Several JSON values beside each other."""

import json

from workshop.display import show, titled_code


def show_side_by_side(**values: object) -> None:
    texts = {name: json.dumps(value, ensure_ascii=False, indent=1) for name, value in values.items()}
    columns = [f'<div style="flex:1 1 20em">{titled_code(*column)}</div>' for column in texts.items()]
    page = f'<div style="display:flex;flex-wrap:wrap;gap:1em;font-size:90%">{"".join(columns)}</div>'
    show(page, "\n\n".join(f"{name}\n{text}" for name, text in texts.items()))
