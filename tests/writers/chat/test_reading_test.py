import pytest

from patchexplainer.model.suggest import Suggester
from patchexplainer.model.writers.chat import reading_test
from patchexplainer.model.writers.chat.reading_test import exam, mark
from tests.writers.chat.changes import OPENING, TITLE, upload
from tests.writers.chat.server import exam_answers


@pytest.fixture
def suggest(endpoint, tmp_path):
    endpoint.reply = f"{TITLE}\n\n{OPENING}"
    usual = {"writer": "auto", "home": tmp_path}
    return lambda **choice: Suggester(endpoint.choice(**usual | choice)).suggest(upload())


def exams(endpoint):
    return sum(asked.is_exam for asked in endpoint.asked)


@pytest.mark.parametrize("word", ["true", "false"])
def test_giving_one_answer_to_all_earns_half(word):
    count = len(exam()[1])
    assert mark("\n".join(f"{n} {word}" for n in range(1, count + 1))).right == count / 2


@pytest.mark.parametrize("form", ["{} {}", "{}. {}", "**{}.** {}", "{}: **{}** (it is so)"])
def test_answers_are_read_however_they_are_set_out(form):
    lines = (line.split() for line in exam_answers().split("\n"))
    assert mark("\n".join(form.format(n, word.title()) for n, word in lines)).right == 24


def test_a_model_that_passes_writes_the_description(endpoint, suggest):
    endpoint.mistakes = 2
    assert suggest().description.source == "model"


def test_one_that_fails_only_drafts_the_title_and_the_user_is_told(endpoint, suggest, caplog):
    endpoint.mistakes = 3
    made = suggest()
    why = "any failed the reading test (21 of 24 right; 22 needed)"
    assert (made.title, made.description.source) == (TITLE, "parser")
    assert f"the parser's description, because {why}" in made.based_on
    assert why in caplog.text and "title alone" in endpoint.asked[-1].text


def test_the_writer_model_skips_the_test(endpoint, suggest):
    endpoint.mistakes = 24
    assert (suggest(writer="model").description.source, exams(endpoint)) == ("model", 0)


def test_the_score_is_remembered_for_that_server_and_model(endpoint, suggest, monkeypatch):
    suggest(), suggest()
    assert exams(endpoint) == 1
    suggest(model="other"), suggest(endpoint=f"{endpoint.url}/other")
    assert exams(endpoint) == 3
    endpoint.models = [{"id": "other-weights.gguf"}]
    suggest()
    monkeypatch.setattr(reading_test, "REMEMBERED_SECONDS", 0)
    suggest()
    assert exams(endpoint) == 5


def test_a_damaged_or_unwritable_record_costs_only_another_test(endpoint, suggest, tmp_path):
    suggest()
    [record] = (tmp_path / "reading-tests").iterdir()
    record.write_text('{"right": 2')
    assert suggest().description.source == suggest(home=record).description.source == "model"
    assert exams(endpoint) == 3
