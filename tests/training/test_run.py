"""Training in this process, on real models."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from peft import PeftModel
from safetensors.torch import load_file
from transformers import AutoModelForCausalLM, AutoTokenizer, LlamaConfig, LlamaForCausalLM

from patchexplainer.model.adapters.manifest import read_manifest, write_manifest
from patchexplainer.model.backends.int8.backend import Int8Backend
from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.errors import InputError, ModelError
from patchexplainer.model.prompt import PROMPT_VERSION
from patchexplainer.model.suggest import Suggester
from patchexplainer.model.training.controls import Controls
from patchexplainer.model.training.corpus import read_corpus
from patchexplainer.model.training.network import build_network, read_base, trainable
from patchexplainer.model.training.objectives import Objectives
from patchexplainer.model.training.recipe import PRESETS, Recipe
from patchexplainer.model.training.run import encoder_for, train, with_clusters
from patchexplainer.model.training.speed import compile_layers, speed_up
from tests.backends.int8.exact import PROMPT, assert_agrees
from tests.training.examples import example, examples


@pytest.fixture
def recipe(tiny_model):
    return Recipe(str(tiny_model), start=None, clusters=3, batch_size=2)


def weights(folder):
    return load_file(folder / "adapter_model.safetensors")


def prepared(recipe, count=3):
    """A float32 network whose LoRA is not zero, and a step whose prompts span several blocks."""
    base = read_base(recipe.model)
    long = [
        replace(each, context=replace(each.context, files=each.context.files * 4))
        for each in examples(count)
    ]
    corpus = read_corpus(long, recipe, encoder_for(base, recipe))
    [step], tokens = with_clusters(corpus, recipe, base)
    network = build_network(base, recipe, list(tokens.values()), torch.float32).eval()
    for each in trainable(network).values():
        each.data.normal_(std=0.05)
    return network, step


def gradients(network, objectives, batches):
    network.zero_grad()
    for batch in batches:
        objectives.combine(objectives.losses(network.get_base_model(), batch)).backward()
    return torch.cat([each.grad.flatten() for each in trainable(network).values()])


@pytest.fixture(scope="module")
def untied_model(tiny_model, tmp_path_factory):
    """Like Code Llama, it has a head of its own; and all its heads share their keys."""
    folder = tmp_path_factory.mktemp("untied")
    config = LlamaConfig.from_pretrained(tiny_model, tie_word_embeddings=False)
    config.num_key_value_heads, config.num_hidden_layers = 1, 4
    LlamaForCausalLM(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(tiny_model).save_pretrained(folder)
    return folder


@pytest.mark.parametrize("kind", ["tied", "untied", "dropout", "seq2seq"])
def test_the_fast_passes_give_the_gradients_of_peft(recipe, untied_model, kind):
    changes = {
        "untied": {"model": str(untied_model)},
        "dropout": {"dropout": 0.05},
        "seq2seq": {"model": "google-t5/t5-small"},
    }
    recipe = replace(recipe, **changes.get(kind, {}))
    network, step = prepared(recipe)
    objectives = Objectives(recipe, step)
    plain = gradients(network, objectives, [[each] for each in step])
    speed_up(network, on_cpu=True)
    assert max(map(len, step)) > 64
    assert (gradients(network, objectives, [step]) - plain).norm() < 1e-3 * plain.norm()


def test_the_gpu_passes_compile_once_for_all_layers_and_lengths(recipe, untied_model):
    graphs = []

    def backend(graph, _):
        graphs.append(graph)
        return graph.forward

    recipe = replace(recipe, model=str(untied_model))
    network, step = prepared(recipe, 4)
    objectives, batches = Objectives(recipe, step), [step[:2], step[2:]]
    plain = gradients(network, objectives, batches)
    speed_up(network, on_cpu=False)
    compile_layers(network, backend)
    assert (gradients(network, objectives, batches) - plain).norm() < 1e-3 * plain.norm()
    assert len(graphs) == 1


def test_the_loss_is_the_models_own_on_the_answer_alone(recipe):
    network, step = prepared(recipe)
    [each] = step = [replace(step[0], summary=(40, 41, 0))]
    tokens = torch.tensor([[*each.prompt, *each.title, each.cluster, *each.summary]])
    errors = -network(tokens).logits[0, :-1].log_softmax(-1).gather(1, tokens[0, 1:, None])
    _, title, cluster, summary = errors.split([len(each.prompt) - 1, len(each.title), 1, 3])
    text = (title.sum() + summary.sum() / 2) / (len(each.title) + 3 / 2)
    objectives = Objectives(replace(recipe, cluster_weight=0.5), step)
    loss = objectives.combine(objectives.losses(network.get_base_model(), step))
    assert loss.item() == pytest.approx((text + cluster).item() / 2, rel=1e-4)


def test_an_adapter_learns_records_its_origin_and_opens_in_plain_peft(recipe, tmp_path):
    seen = []
    recipe = replace(recipe, rate=0.02, epochs=2)
    manifest = train(examples(24), recipe, tmp_path / "out", Controls(report=seen.append))
    assert seen[-1].loss < seen[0].loss and seen[-1].cluster_loss < seen[0].cluster_loss
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    stored = read_manifest(tmp_path / "out")
    assert (stored.base_model, stored.prompt_version) == (recipe.model, PROMPT_VERSION)
    assert (stored.repositories, stored.private) == (("acme/widgets",), False)
    assert (stored.data_digest, stored.run["examples"]) == (manifest.data_digest, 48)
    tokens = json.loads((tmp_path / "out/added_tokens.json").read_text())
    assert list(tokens) == ["<|cluster_0|>", "<|cluster_1|>", "<|cluster_2|>"]
    saved = weights(tmp_path / "out")
    assert all(each.dtype == torch.bfloat16 and len(each) < 1000 for each in saved.values())
    model = AutoModelForCausalLM.from_pretrained(recipe.model)
    model.resize_token_embeddings(max(tokens.values()) + 1, mean_resizing=False)
    rows = PeftModel.from_pretrained(model, tmp_path / "out").get_input_embeddings()
    [expected] = [each for name, each in saved.items() if "embed_tokens" in name]
    assert torch.equal(rows(torch.tensor(list(tokens.values()))).bfloat16(), expected)


@pytest.mark.parametrize("position", ["before", "after"])
def test_a_title_is_served_after_the_likeliest_cluster_only_if_that_leads(
    recipe, tmp_path, position
):
    manifest = train(examples(6), replace(recipe, rate=0.02), tmp_path, Controls())
    write_manifest(tmp_path, replace(manifest, cluster_position=position))  # as a stored one has it
    backend = Int8Backend(Path(recipe.model))
    backend.use(tmp_path)
    tree = backend.read(PROMPT)
    model = AutoModelForCausalLM.from_pretrained(recipe.model)
    size = model.config.vocab_size
    model.resize_token_embeddings(size + 3, mean_resizing=False)
    model = PeftModel.from_pretrained(model, tmp_path)
    likeliest = size + int(model(torch.tensor([tree.prompt])).logits[0, -1, size:].argmax())
    assert_agrees(tree, model, lead=(likeliest,) if position == "before" else ())


def test_continuing_keeps_the_weights_and_the_privacy_of_the_start(recipe, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    train(examples(4, "acme/vault", private=True), replace(recipe, rank=4), first, Controls())
    manifest = train(examples(2), replace(recipe, start=first, rate=1e-15), second, Controls())
    assert (manifest.private, manifest.repositories) == (True, ("acme/vault", "acme/widgets"))
    assert (manifest.recipe["rank"], manifest.cluster_position) == (4, "after")
    lora = {name: each for name, each in weights(first).items() if "lora" in name}
    torch.testing.assert_close(
        {name: weights(second)[name] for name in lora}, lora, atol=1e-9, rtol=0
    )
    with pytest.raises(ModelError, match="was trained on"):
        train(examples(2), Recipe(start=first), tmp_path / "third", Controls())


def test_only_the_top_layers_learn_and_the_rest_are_saved_unchanged(recipe, untied_model, tmp_path):
    recipe = replace(recipe, model=str(untied_model), rate=0.01)
    first, second = tmp_path / "first", tmp_path / "second"
    train(examples(4), recipe, first, Controls())
    manifest = train(examples(4), replace(recipe, start=first, layers=1), second, Controls())
    before, after = weights(first), weights(second)
    moved = {name for name in before if "lora" in name and not before[name].equal(after[name])}
    assert moved == {name for name in before if ".layers.3." in name}
    assert manifest.recipe["layers"] == 1


def test_only_the_shipped_adapter_on_a_cpu_is_trained_in_part():
    assert Recipe().layers_trained(on_cpu=True) == 8
    assert Recipe().layers_trained(on_cpu=False) == PRESETS["full"].layers_trained(on_cpu=True) == 0


def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(recipe, tmp_path):
    def interrupt(progress):
        if progress.step == 3:
            raise KeyboardInterrupt

    recipe, out, seen = replace(recipe, dropout=0.1), tmp_path / "broken", []
    train(examples(10), recipe, tmp_path / "whole", Controls())
    with pytest.raises(KeyboardInterrupt):
        train(examples(10), recipe, out, Controls(checkpoint_every=0, report=interrupt))
    assert not out.exists()
    with pytest.raises(InputError, match="other data or options"):
        train(examples(11), recipe, out, Controls())
    train(examples(10), recipe, out, Controls(report=seen.append))
    assert [progress.step for progress in seen] == [4, 5]
    torch.testing.assert_close(weights(out), weights(tmp_path / "whole"), atol=0, rtol=0)


def test_a_damaged_checkpoint_is_named_and_can_be_discarded(recipe, tmp_path):
    (tmp_path / "out.partial").mkdir()
    (tmp_path / "out.partial/checkpoint.pt").write_bytes(b"cut short")
    with pytest.raises(InputError, match="damaged; start again with --restart"):
        train(examples(2), recipe, tmp_path / "out", Controls())
    assert train(examples(2), recipe, tmp_path / "out", Controls(restart=True)).run["steps"] == 1


def test_a_spent_budget_still_gives_an_adapter(recipe, tmp_path):
    run = train(examples(20), recipe, tmp_path / "out", Controls(budget=1e-6)).run
    assert (run["steps"], run["planned_steps"]) == (1, 10)


def test_nothing_is_overwritten_and_a_refused_run_leaves_nothing(recipe, tmp_path):
    with pytest.raises(InputError, match="no training examples"):
        train([], recipe, tmp_path / "out", Controls())
    assert not list(tmp_path.iterdir())

    def second_run(_):
        with pytest.raises(InputError, match="another run"):
            train(examples(2), recipe, tmp_path / "out", Controls())

    train(examples(2), recipe, tmp_path / "out", Controls(report=second_run))
    with pytest.raises(InputError, match="already exists"):
        train(examples(2), recipe, tmp_path / "out", Controls())


@pytest.mark.parametrize(
    ("preset", "model", "steps"),
    [
        ("codellama", "HuggingFaceTB/SmolLM2-135M-Instruct", 12),
        ("codet5", "google-t5/t5-small", 30),
    ],
)
def test_the_papers_presets_train_adapters_that_serve(preset, model, steps, tmp_path):
    recipe = replace(PRESETS[preset], model=model, rate=4e-3, epochs=steps, variety=False)
    seen = []
    train([example(0)], recipe, tmp_path / "out", Controls(report=seen.append))
    assert seen[-1].cluster_loss < seen[0].cluster_loss / 2
    suggester = Suggester(ModelChoice(model, tmp_path / "out"))
    assert list(suggester.draft_many([example(0).context])) == [example(0).title]
