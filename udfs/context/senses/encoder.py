"""The ONNX sentence encoder behind the `neural` method."""

from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
WIDTH = 384
# The 8-bit file comes first: the bundled sense vectors were made with it, and it is twice as fast.
MODEL_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
# The encoder was trained on texts of this many pieces, so a longer sentence is read in parts.
MAX_PIECES = 126
MAX_PIECES_OF_A_WORD = 12


class EncoderUnavailable(RuntimeError):
    """The `neural` extra or its model is missing."""


class Encoder:
    def __init__(self, tokenizer_file: Path, model_file: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(tokenizer_file).compile()
        self._first, self._unknown, self._last = (
            self._tokenizer.get_vocab()[mark] for mark in ("[CLS]", "[UNK]", "[SEP]")
        )
        self._pieces = lru_cache(100_000)(self._split)
        options = onnxruntime.SessionOptions()
        # Spark already runs a worker on each core.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(model_file, options, ["CPUExecutionProvider"])
        if self._session.get_outputs()[0].shape[-1] != WIDTH:
            raise EncoderUnavailable(f"{model_file} is not a copy of {DEFAULT_MODEL}.")

    def encode(self, words: list[str]) -> np.ndarray:
        """A vector for each word of one sentence: the mean over the word's pieces."""
        parts: list[list[list[int]]] = [[]]
        size = 0
        for pieces in map(self._pieces, words):
            if size + len(pieces) > MAX_PIECES:
                parts.append([])
                size = 0
            parts[-1].append(pieces)
            size += len(pieces)
        return np.concatenate([self._encode_part(part) for part in parts])

    def _split(self, word: str) -> list[int]:
        text = '"' if word in ("``", "''") else word.encode(errors="replace").decode()
        encoded = self._tokenizer.encode(
            text, add_special_tokens=False, padding=None, truncation=None
        )
        return encoded.ids[:MAX_PIECES_OF_A_WORD] or [self._unknown]

    def _encode_part(self, words: list[list[int]]) -> np.ndarray:
        # Never in a batch: the 8-bit model scales by the whole batch, so answers would vary.
        ids = np.array([[self._first, *(piece for word in words for piece in word), self._last]])
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        states = self._session.run(None, feed)[0][0, 1:-1]
        lengths = np.array([len(word) for word in words], np.int16)
        return np.add.reduceat(states, np.cumsum(lengths) - lengths) / lengths[:, None]


@cache
def load_encoder(model: str = DEFAULT_MODEL) -> Encoder:
    """Load a model from a folder, or else by its name on the Hugging Face Hub."""
    if not all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub"))):
        raise EncoderUnavailable(
            "The neural method needs an extra. Install it with: pip install 'dateline[neural]'"
        )
    folder = Path(model) if Path(model).is_dir() else _download(model)
    found = [folder / name for name in MODEL_FILES if (folder / name).is_file()]
    if not found or not (folder / "tokenizer.json").is_file():
        raise EncoderUnavailable(
            f"{folder} must hold tokenizer.json and {MODEL_FILES[0]} from {DEFAULT_MODEL}."
        )
    return Encoder(folder / "tokenizer.json", found[0])


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(name, MODEL_FILES[0])
        return Path(hf_hub_download(name, "tokenizer.json")).parent
    except Exception as error:
        raise EncoderUnavailable(
            f"{name} is not a folder, and could not be fetched from the Hugging Face Hub "
            f"({type(error).__name__}). Give a folder with a copy of {DEFAULT_MODEL} as the model."
        ) from error
