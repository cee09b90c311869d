"""From text to the token ids that the text tower takes."""

import numpy as np

from savl.arrays import Integers
from savl.features.siglip.checkpoint import TOKENISER, Checkpoint

_END = "</s>"


class Tokeniser:
    def __init__(self, checkpoint: Checkpoint) -> None:
        from tokenizers import Padding, Tokenizer, Truncation

        length = checkpoint.config.text_config.max_position_embeddings
        with checkpoint.reading(TOKENISER) as path:
            self._tokeniser = Tokenizer.from_file(str(path)).compile()
            end = self._tokeniser.get_vocab()[_END]
        # The tower reads the last position, and was trained on text padded with the end token.
        self._padding = Padding(pad_id=end, pad_token=_END, length=length)
        self._truncation = Truncation(length)

    def ids(self, text: str) -> Integers:
        encoding = self._tokeniser.encode(text, padding=self._padding, truncation=self._truncation)
        return np.array(encoding.ids, np.int64)
