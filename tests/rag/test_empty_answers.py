import pytest

from workshop.models import ScriptedModel
from workshop.rag import Index, cited_answer, finding_aid


@pytest.mark.parametrize("reply", ["[1]", '{"answer": "[1]", "passages": [1]}', "(passage 1)."])
def test_an_answer_that_is_only_its_citation_is_marked(reply):
    index = Index.build(finding_aid())
    answer = cited_answer("Where did the engineers travel?", index, ScriptedModel([reply]))
    assert "[UNSUPPORTED: this is no answer: it says nothing but the citation.]" in answer.text
