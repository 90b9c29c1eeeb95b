"""Sentences as vectors, by MiniLM."""

import functools
import logging
from collections.abc import Sequence

import huggingface_hub
import numpy
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray
from tokenizers import Tokenizer

from hotctx.errors import HotctxError

MODEL = "Xenova/all-MiniLM-L6-v2"
STORED = numpy.dtype("<f2")
_MAX_TOKENS = 256


def of(texts: Sequence[str]) -> NDArray[numpy.float32]:
    """One row of unit length for each text."""
    tokenizer, model = _load()
    encodings = tokenizer.encode_batch(list(texts))
    ids = numpy.array([encoding.ids for encoding in encodings], numpy.int64)
    mask = numpy.array([encoding.attention_mask for encoding in encodings], numpy.int64)
    states = model.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": numpy.zeros_like(ids)})[0]
    sums = (states * mask[:, :, None].astype(numpy.float32)).sum(axis=1)
    return numpy.asarray(sums / numpy.linalg.norm(sums, axis=1, keepdims=True), numpy.float32)


@functools.cache
def _load() -> tuple[Tokenizer, onnxruntime.InferenceSession]:
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        tokenizer = Tokenizer.from_file(_file("tokenizer.json"))
        model = onnxruntime.InferenceSession(_file("onnx/model.onnx"), providers=["CPUExecutionProvider"])
    except Exception as error:  # None of the three libraries has a narrower base for its errors.
        cause = type(error).__name__
        raise HotctxError(f"Searched by keyword only: the model {MODEL} could not be loaded ({cause}).") from error
    tokenizer.enable_truncation(_MAX_TOKENS)
    tokenizer.enable_padding()
    return tokenizer, model


def _file(name: str) -> str:
    """Once it is downloaded, the hub isn't asked again."""
    cached = huggingface_hub.try_to_load_from_cache(MODEL, name)
    return cached if isinstance(cached, str) else huggingface_hub.hf_hub_download(MODEL, name)
