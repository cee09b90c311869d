"""A SigLIP folder with random weights, small enough to make for every test."""

import json
import string
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

WIDTH, HEADS, LAYERS, INNER = 32, 2, 2, 64
SIDE, PATCH, TEXT_LENGTH = 32, 8, 48
PIECES = ["<pad>", "</s>", "<unk>", "▁", *string.ascii_lowercase, *string.digits]


def make_tiny_model(folder: Path, seed: int = 0) -> Path:
    """Fill `folder` and return it, ready for `SiglipSettings(model=str(folder))`."""
    folder.mkdir(parents=True, exist_ok=True)
    sizes = {"hidden_size": WIDTH, "num_attention_heads": HEADS, "num_hidden_layers": LAYERS}
    sizes["intermediate_size"] = INNER
    config = {
        "model_type": "siglip",
        "vision_config": sizes | {"image_size": SIDE, "patch_size": PATCH},
        "text_config": sizes | {"max_position_embeddings": TEXT_LENGTH, "vocab_size": len(PIECES)},
    }
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer.json").write_text(json.dumps(_tokeniser()))
    save_file(_weights(np.random.default_rng(seed)), folder / "model.safetensors")
    return folder


def _weights(random):
    tensors = {}

    def add(name, *shape, spread=1.0, mean=0.0):
        tensors[name] = random.normal(mean, spread, shape).astype(np.float32)

    def linear(name, outputs, *inputs, joint="."):
        add(f"{name}{joint}weight", outputs, *inputs, spread=np.prod(inputs) ** -0.5)
        add(f"{name}{joint}bias", outputs, spread=0.1)

    def norm(name):
        add(f"{name}.weight", WIDTH, mean=1, spread=0.2)
        add(f"{name}.bias", WIDTH, spread=0.1)

    def perceptron(name):
        linear(f"{name}.fc1", INNER, WIDTH)
        linear(f"{name}.fc2", WIDTH, INNER)

    for tower, length in ("vision_model", (SIDE // PATCH) ** 2), ("text_model", TEXT_LENGTH):
        add(f"{tower}.embeddings.position_embedding.weight", length, WIDTH, spread=0.3)
        for index in range(LAYERS):
            block = f"{tower}.encoder.layers.{index}"
            norm(f"{block}.layer_norm1")
            norm(f"{block}.layer_norm2")
            perceptron(f"{block}.mlp")
            for role in "q", "k", "v", "out":
                linear(f"{block}.self_attn.{role}_proj", WIDTH, WIDTH)
    linear("vision_model.embeddings.patch_embedding", WIDTH, 3, PATCH, PATCH)
    norm("vision_model.post_layernorm")
    add("vision_model.head.probe", 1, 1, WIDTH)
    linear("vision_model.head.attention.in_proj", 3 * WIDTH, WIDTH, joint="_")
    linear("vision_model.head.attention.out_proj", WIDTH, WIDTH)
    norm("vision_model.head.layernorm")
    perceptron("vision_model.head.mlp")
    add("text_model.embeddings.token_embedding.weight", len(PIECES), WIDTH)
    norm("text_model.final_layer_norm")
    linear("text_model.head", WIDTH, WIDTH)
    return tensors


def _tokeniser():
    """One token a letter, and then the end token."""
    text, end = (
        {"Sequence": {"id": "A", "type_id": 0}},
        {"SpecialToken": {"id": "</s>", "type_id": 0}},
    )
    return {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {
            "type": "Metaspace",
            "replacement": "▁",
            "prepend_scheme": "always",
            "split": True,
        },
        "post_processor": {
            "type": "TemplateProcessing",
            "single": [text, end],
            "pair": [text, end, {"Sequence": {"id": "B", "type_id": 0}}, end],
            "special_tokens": {"</s>": {"id": "</s>", "ids": [1], "tokens": ["</s>"]}},
        },
        "model": {"type": "Unigram", "unk_id": 2, "vocab": [[piece, -1.0] for piece in PIECES]},
    }
