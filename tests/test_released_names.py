"""The names and commands that the first release's docs and lessons use."""

from importlib import import_module

import pytest

from workshop.cli import COMMANDS

NAMES = {
    "workshop": "MODEL",
    "workshop.checks": "check_answer mark_answer without_markers",
    "workshop.course": "check demonstrated lesson_data start unattended",
    "workshop.course.doctor": "doctor",
    "workshop.course.stand_in": "ollama_address",
    "workshop.display": "show_answer show_markdown",
    "workshop.display.columns": "show_side_by_side",
    "workshop.display.trace": "show_trace",
    "workshop.errors": "LookupFailed",
    "workshop.evaluation": "Case Rate measure rate show_plot",
    "workshop.evaluation.intervals": "supported_setting",
    "workshop.linking": "link_names",
    "workshop.models": "Request ScriptedModel call open_model",
    "workshop.models.shapes": "for_anthropic for_gemini for_openai",
    "workshop.rag": "Index check_citations chunk_text cited_answer finding_aid hls_article "
    "read_documents search_tool show_chunks show_passages",
    "workshop.rag.answers": "prompt",
    "workshop.settings": "bundled pin_to_fixtures",
    "workshop.sources.gnd": "candidates record search",
    "workshop.sources.sparql": "query",
    "workshop.sources.wikidata": "linked_ids linked_ids_of search",
    "workshop.sources.wikipedia": "search",
    "workshop.tools": "Check Omits Returns TOOLS Takes ToolError Writes approve calculator conversation "
    "linked_ids model_view run_tool_loop search_gnd search_wikipedia sparql "
    "validate_sparql wikidata_lookup",
}


@pytest.mark.parametrize("module", NAMES)
def test_a_released_name_can_still_be_imported(module):
    assert [name for name in NAMES[module].split() if not hasattr(import_module(module), name)] == []


def test_the_released_commands_are_still_there():
    assert {"lab", "ask", "doctor", "init", "run", "record", "eval", "link"} <= set(COMMANDS)
