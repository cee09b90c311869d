"""SigLIP in plain floating point, one example at a time, as the paper's code defines it."""

import numpy as np
from safetensors.numpy import load_file

from tests.features.siglip.tiny_model import HEADS, LAYERS, PATCH, WIDTH


class PlainSiglip:
    def __init__(self, folder):
        self.weights = load_file(folder / "model.safetensors")

    def picture(self, pixels, pooled_patches=slice(None)):
        scaled = pixels.transpose(2, 0, 1) / 127.5 - 1
        corners = range(0, len(pixels), PATCH)
        patches = [
            scaled[:, y : y + PATCH, x : x + PATCH].ravel() for y in corners for x in corners
        ]
        x = self._linear(np.array(patches), "vision_model.embeddings.patch_embedding")
        x = self._norm(self._encode(x, "vision_model"), "vision_model.post_layernorm")

        head = "vision_model.head"
        weight, bias = (self.weights[f"{head}.attention.in_proj_{p}"] for p in ("weight", "bias"))
        query = (self.weights[f"{head}.probe"][0] @ weight.T + bias)[:, :WIDTH]
        _, keys, values = np.split(x[pooled_patches] @ weight.T + bias, 3, axis=1)
        x = self._linear(_attend(query, keys, values), f"{head}.attention.out_proj")
        x += self._perceptron(self._norm(x, f"{head}.layernorm"), f"{head}.mlp")
        return x[0] / np.linalg.norm(x)

    def text(self, ids):
        x = self._encode(
            self.weights["text_model.embeddings.token_embedding.weight"][ids], "text_model"
        )
        x = self._linear(self._norm(x, "text_model.final_layer_norm")[-1], "text_model.head")
        return x / np.linalg.norm(x)

    def _encode(self, x, tower):
        x = x + self.weights[f"{tower}.embeddings.position_embedding.weight"]
        for index in range(LAYERS):
            block = f"{tower}.encoder.layers.{index}"
            normal = self._norm(x, f"{block}.layer_norm1")
            mixed = _attend(*(self._linear(normal, f"{block}.self_attn.{r}_proj") for r in "qkv"))
            x += self._linear(mixed, f"{block}.self_attn.out_proj")
            x += self._perceptron(self._norm(x, f"{block}.layer_norm2"), f"{block}.mlp")
        return x

    def _perceptron(self, x, name):
        x = self._linear(x, f"{name}.fc1")
        x = x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3)))
        return self._linear(x, f"{name}.fc2")

    def _linear(self, x, name):
        weight = self.weights[f"{name}.weight"]
        return x @ weight.reshape(len(weight), -1).T + self.weights[f"{name}.bias"]

    def _norm(self, x, name):
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-6)
        return x * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]


def _attend(queries, keys, values):
    heads = []
    for part in np.split(np.arange(WIDTH), HEADS):
        shares = np.exp(queries[:, part] @ keys[:, part].T / np.sqrt(len(part)))
        heads.append(shares / shares.sum(axis=1, keepdims=True) @ values[:, part])
    return np.hstack(heads)
