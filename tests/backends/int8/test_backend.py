"""The eight-bit backend against transformers and peft."""

import shutil

import pytest
import torch
from transformers import AutoConfig, LlamaForCausalLM

from patchexplainer.model.backends import hf
from patchexplainer.model.backends.download import model_folder
from patchexplainer.model.backends.int8 import search
from patchexplainer.model.backends.int8.backend import Int8Backend
from patchexplainer.model.backends.int8.tree import Tree
from patchexplainer.model.backends.protocol import MAX_TITLE_TOKENS
from patchexplainer.model.choice import DEFAULT_MODEL, SHIPPED_ADAPTER
from tests.backends.int8.exact import PROMPT, assert_agrees, random_adapter, with_peft
from tests.cache_changes import REMOVES_EVICT, change

STEPS = [(5,), (5, 6), (7,)], [(7, 9), (8,), (8, 8), (8, 8, 3)]


def loaded(model, adapter=None):
    backend = Int8Backend(model)
    backend.use(adapter)
    return backend


def assert_branches_agree(backend, prompt, model):
    tree = backend.read(prompt)
    for sequences in STEPS:
        tree.grow(sequences)
    for tokens in [(), *STEPS[0], *STEPS[1]]:
        assert_agrees(tree, model, tokens)


def test_every_branch_agrees_with_peft_for_each_adapter_in_turn(tiny_model, tmp_path):
    first = random_adapter(tiny_model, tmp_path / "first", 0)
    second = random_adapter(tiny_model, tmp_path / "second", 1, ["q_proj", "v_proj"])
    backend = Int8Backend(tiny_model)
    for adapter in (first, second, None, first):
        backend.use(adapter)
        for prompt in (PROMPT, "A"):
            assert_branches_agree(backend, prompt, with_peft(tiny_model, adapter))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_a_model_with_its_own_output_rows_and_sharp_attention_agrees(tiny_model, tmp_path, dtype):
    torch.manual_seed(0)
    config = AutoConfig.from_pretrained(tiny_model, tie_word_embeddings=False, intermediate_size=48)
    model = LlamaForCausalLM(config)
    for layer in model.model.layers:  # so that the tokens' positions matter
        layer.self_attn.q_proj.weight.data *= 12
        layer.self_attn.k_proj.weight.data *= 12
    model.to(dtype).save_pretrained(tmp_path)
    shutil.copy(tiny_model / "tokenizer.json", tmp_path)
    assert_branches_agree(loaded(tmp_path), PROMPT, with_peft(tmp_path, None))


def test_a_branch_scores_as_if_it_had_been_in_the_prompt(tiny_model, tmp_path):
    backend = loaded(tiny_model, random_adapter(tiny_model, tmp_path, 0))
    [network], tree = backend._networks.values(), backend.read(PROMPT)
    for sequences in STEPS:
        tree.grow(sequences)
    for tokens in [*STEPS[0], *STEPS[1]]:
        alone = Tree(network, tree.prompt + tokens).choices(())
        assert dict(tree.choices(tokens)) == pytest.approx(dict(alone), abs=1e-4)


def test_guessing_ahead_does_not_change_the_greedy_title(tiny_model, tmp_path):
    backend = loaded(tiny_model, random_adapter(tiny_model, tmp_path, 0))
    guessed = search.greedy(backend.read(PROMPT), frozenset())
    tree, tokens = backend.read(PROMPT), ()
    for _ in range(MAX_TITLE_TOKENS):
        tokens += (tree.choices(tokens)[0][0],)
        tree.grow([tokens])
    assert guessed.tokens == tokens


def test_the_longest_prompt_leaves_room_for_the_widest_search(tiny_model):
    assert search.beams(loaded(tiny_model).read(PROMPT * 20), frozenset(), 8) == []


def test_a_special_token_in_a_diff_is_only_text(tiny_model):
    assert 0 not in loaded(tiny_model).read("+print('<|endoftext|>')").prompt


def test_the_real_model_writes_what_transformers_and_peft_write(monkeypatch):
    monkeypatch.setattr(hf, "pick_dtype", lambda device: torch.float32)
    folder = model_folder(DEFAULT_MODEL)
    ours, theirs = loaded(folder, SHIPPED_ADAPTER), hf.TransformersBackend(folder)
    theirs.use(SHIPPED_ADAPTER)
    evicts = change(commits=["Evict expired entries"])
    for context in (evicts, change(REMOVES_EVICT, commits=["Remove evict_expired"])):
        assert ours.titles(context, 1)[0].text == theirs.titles(context, 1)[0].text
    drafts, exact = ours.titles(evicts, 8), theirs.titles(evicts, 8)
    assert "expired entries" in drafts[0].text and drafts[0].text == exact[0].text
    assert drafts[0].confidence == pytest.approx(exact[0].confidence, abs=0.03)
    assert len({each.text for each in drafts}) >= 2
