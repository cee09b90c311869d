"""From text to the token ids that the text tower takes."""

import numpy as np

from savl.arrays import Integers
from savl.features.siglip.checkpoint import TOKENISER, Checkpoint

_END = "</s>"


class Tokeniser:
    def __init__(self, checkpoint: Checkpoint) -> None:
        from tokenizers import Tokenizer

        length = checkpoint.config.text_config.max_position_embeddings
        with checkpoint.reading(TOKENISER) as path:
            self._tokeniser = Tokenizer.from_file(str(path))
            end = self._tokeniser.get_vocab()[_END]
        # The tower reads the last position, and was trained on text padded with the end token.
        self._tokeniser.enable_padding(pad_id=end, pad_token=_END, length=length)
        self._tokeniser.enable_truncation(length)

    def ids(self, text: str) -> Integers:
        return np.array(self._tokeniser.encode(text).ids, np.int64)
