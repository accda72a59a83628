"""Runs in COMET's environment: builds small checkpoints, and scores with the library and with our script.

python comet_library.py FOLDER reads FOLDER/inputs.json, and writes the models and results.json there.
"""

import json
import shutil
import sys
from pathlib import Path

import torch
import yaml
from comet import load_from_checkpoint
from comet.models import str2model
from pytorch_lightning.callbacks import ModelCheckpoint
from transformers import XLMRobertaConfig, XLMRobertaTokenizerFast, XLMRobertaXLConfig

ENCODER = "FacebookAI/xlm-roberta-base"
# As in the published hparams.yaml files, which have keys that the library no longer takes too.
DA = {"class_identifier": "regression_metric", "layer_transformation": "sparsemax", "layer_norm": False}
KIWI = {
    "class_identifier": "unified_metric",
    "input_segments": ["mt", "src"],
    "layer_transformation": "sparsemax_patch",
    "layer_norm": False,
    "word_weights": [0.15, 0.85],
    "pool": "avg",
}
MODELS = {
    "da": DA,
    "normed": DA | {"layer_norm": True, "pool": "max"},
    "qe": {"class_identifier": "referenceless_regression_metric", "layer_norm": True},
    "ranking": {"class_identifier": "ranking_metric"},
    "kiwi": KIWI,
    "unite": {"class_identifier": "unified_metric", "layer_norm": True},
    "xcomet": {"class_identifier": "xcomet_metric", "encoder_model": "XLM-RoBERTa-XL", "word_layer": 2},
}


class Code:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return torch.save, ("It ran.", str(self.path))


def save(model, hparams, folder, version="1.8.3.post1", zipped=True, **more):
    """In the layout of the published models, which an earlier Lightning and transformers wrote."""
    (folder / "checkpoints").mkdir(parents=True)
    hparams = dict(model.hparams) | hparams
    (folder / "hparams.yaml").write_text(yaml.safe_dump(hparams))
    weights = model.state_dict() | {"encoder.model.embeddings.position_ids": torch.arange(514)[None]}
    checkpoint = {"epoch": 2, "global_step": 9, "pytorch-lightning_version": version, "state_dict": weights}
    checkpoint |= {"hyper_parameters": hparams} | more
    torch.save(checkpoint, folder / "checkpoints" / "model.ckpt", _use_new_zipfile_serialization=zipped)


def make(hparams, **more):
    kind = str2model[hparams["class_identifier"]]
    taken = kind.__init__.__code__.co_varnames
    torch.manual_seed(0)
    model = kind(**{name: value for name, value in (hparams | more).items() if name in taken})
    for weight in model.layerwise_attention.scalar_parameters:  # Equal ones would hide softmax for sparsemax.
        weight.data.normal_(0, 0.5)
    return model


def make_small(hparams, encoder):
    model = make(hparams, pretrained_model=str(encoder), load_pretrained_weights=False, hidden_sizes=[32, 16])
    for layer in model.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.weight.data.normal_(0, 1.5 * layer.in_features**-0.5)
    return model


def predict(model, inputs, uses_references):
    """The library's score against each reference."""
    own = [[{"ref": text} for text in one["references"]] if uses_references else [{}] for one in inputs]
    samples = [
        {"src": one["source"], "mt": one["hypothesis"]} | reference
        for one, references in zip(inputs, own, strict=True)
        for reference in references
    ]
    scores = iter(model.predict(samples, gpus=0, progress_bar=False).scores)
    return [[next(scores) for _ in references] for references in own]


def main(folder):
    sys.path.append(str(Path(__file__).parents[3] / "metrics/learned/engines/scripts"))
    import estimating

    def load(name, asked=None):
        settings = {"name": name, "files": [], "encoder_size": 0, "references_asked": asked}
        return estimating.load(str(folder / name), settings, "cpu")

    def ours(name, asked=None):
        try:
            score, shown = load(name, asked)
        except estimating.Refusal as refusal:
            return {"refusal": str(refusal)}
        # The second call finds vectors from the first, and has lost some.
        return shown | {"ours": score(inputs[:5]) + score(inputs[5:])}

    inputs, results = json.loads((folder / "inputs.json").read_text()), {}
    estimating.REMEMBERED = 4
    tokenizer = XLMRobertaTokenizerFast.from_pretrained(ENCODER)
    # Reading it takes a second, and every model has the same.
    XLMRobertaTokenizerFast.from_pretrained = lambda *arguments, **options: tokenizer
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    sizes |= {"vocab_size": len(tokenizer), "max_position_embeddings": 514, "type_vocab_size": 1}
    for name, config in {"encoder": XLMRobertaConfig, "encoder-xl": XLMRobertaXLConfig}.items():
        config(**sizes).save_pretrained(folder / name)
    tokenizer.save_pretrained(folder / "encoder")

    for name, hparams in MODELS.items():
        model = make_small(hparams, folder / ("encoder-xl" if name == "xcomet" else "encoder"))
        save(model, hparams, folder / name)
        theirs = load_from_checkpoint(folder / name / "checkpoints" / "model.ckpt")
        for asked in (None, False) if name in ("unite", "xcomet") else (None,):
            found = results[name if asked is None else f"{name} alone"] = ours(name, asked)
            found["theirs"] = predict(theirs, inputs, found["uses_references"])

    model = make_small(DA, folder / "encoder")
    save(model, DA | {"pretrained_model": "xlm-roberta-large"}, folder / "published")
    trainers = {"callbacks": {ModelCheckpoint: {"dirpath": folder}}, "code": Code(folder / "ran")}
    save(model, DA, folder / "old", "1.3.5", **trainers)
    save(model, DA, folder / "unzipped", "1.3.5", zipped=False, **trainers)
    del model.estimator
    save(model, DA, folder / "headless")
    shutil.copytree(folder / "da", folder / "cut")
    with (folder / "cut" / "checkpoints" / "model.ckpt").open("r+b") as file:
        file.truncate(1_000_000)
    results |= {name: ours(name) for name in ("old", "unzipped", "headless", "cut")}
    results |= {"da alone": ours("da", False), "kiwi with references": ours("kiwi", True)}
    padded = inputs[0] | {"hypothesis": "<pad>" * 100}
    results["padded"] = load("xcomet")[0]([padded, inputs[0]])

    def short_of_memory(module, arguments):
        if isinstance(module, torch.nn.Embedding) and arguments[0].numel() > 100:
            raise torch.OutOfMemoryError("CUDA out of memory.")

    with torch.nn.modules.module.register_module_forward_pre_hook(short_of_memory):
        results |= {f"{name} short of memory": ours(name) for name in ("da", "unite")}
    (folder / "results.json").write_text(json.dumps(results))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
