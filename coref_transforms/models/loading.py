"""Opening a model. The encoder and the lexicons are checked and loaded on first use."""

from __future__ import annotations

import dataclasses
import hashlib
import os
import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coref_transforms.models.description import (
    ACCURATE,
    ACCURATE_MODEL,
    BUNDLED_MODEL,
    DEFAULT,
    DESCRIPTION_FILE,
    ENCODER,
    ENCODER_DESCRIPTION_FILE,
    LEXICONS,
    WEIGHTS_FILE,
    combined_checksum,
    damaged,
    file_checksum,
    parse_description,
    parse_json_object,
    part_checksums,
    part_files,
)
from coref_transforms.models.remote import cache_folder, fetch_model
from coref_transforms.models.weights_file import weights_from_json
from coref_transforms.storage import is_url
from schemas.errors import CorefbeamError, UsageError
from schemas.weights import Weights

if TYPE_CHECKING:
    from coref_transforms.analysis import Analyser
    from coref_transforms.decoders import Scorers
    from coref_transforms.features import Lexicons

Place = str | os.PathLike[str] | None

# Beam's workers run several threads, and each must not load an encoder of its own.
_LOADING = threading.RLock()
_CHECKED = "checked encoder"
_MODELS: dict[tuple[str | None, str, int, bool], Model] = {}


@dataclass
class Model:
    """A model folder's weights and description, with its encoder and lexicons at hand."""

    weights: Weights
    description: dict[str, Any] = field(repr=False)
    folder: Path  # always local
    checksum: str  # of the weights, the encoder and the lexicons together
    encoder_folder: Path
    lexicon_folder: Path
    threads: int = 1
    gpu: bool = False
    # Copies made by `with_weights` share this, and so the loaded encoder.
    _loaded: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)
    _scorers: dict[str, Scorers] = field(default_factory=dict, repr=False, compare=False)

    @property
    def place(self) -> str:
        """The folder or URL, for messages."""
        return self.weights.model_place or str(self.folder)

    @property
    def schemes(self) -> tuple[str, ...]:
        """The schemes that have weights or, before any are fitted, those of the encoder."""
        return tuple(self.weights.schemes or self.description["schemes"])

    def choose_scheme(self, scheme: str | None) -> str:
        if scheme is None:
            return self.schemes[0]
        if scheme not in self.schemes:
            raise UsageError(
                f"the model at {self.place} has no scheme {scheme!r}. "
                f"Choose from: {', '.join(self.schemes)}"
            )
        return scheme

    def with_weights(self, weights: Weights) -> Model:
        """This encoder and these lexicons under other weights. `checksum` stays the folder's."""
        return dataclasses.replace(self, weights=weights, _scorers={})

    def whole_encoder(self) -> Path:
        """`encoder_folder`, once its files are there and checked. `accurate` may download here."""
        with _LOADING:
            if _CHECKED not in self._loaded:
                if self.folder == ACCURATE_MODEL:
                    from coref_transforms.models.accurate import complete_encoder

                    checksums = self.description["checksums"]
                    complete_encoder(self.folder / ENCODER, self.encoder_folder, checksums)
                self._verify(ENCODER, self.encoder_folder)
                self._loaded[_CHECKED] = True
        return self.encoder_folder

    @property
    def analyser(self) -> Analyser:
        with _LOADING:
            if ENCODER not in self._loaded:
                from coref_transforms.analysis import Analyser

                self._loaded[ENCODER] = Analyser(
                    self.whole_encoder(), threads=self.threads, gpu=self.gpu
                )
            return self._loaded[ENCODER]

    @property
    def lexicons(self) -> Lexicons:
        with _LOADING:
            if LEXICONS not in self._loaded:
                from coref_transforms.features import Lexicons

                self._verify(LEXICONS, self.lexicon_folder)
                self._loaded[LEXICONS] = Lexicons(self.lexicon_folder)
            return self._loaded[LEXICONS]

    def scorers(self, scheme: str) -> Scorers:
        with _LOADING:
            if scheme not in self._scorers:
                from coref_transforms.decoders import Scorers

                weights = self.weights
                self._scorers[scheme] = Scorers(weights.schemes[scheme], weights.feature_set)
            return self._scorers[scheme]

    def check_features(self, scheme: str | None) -> None:
        """Refuse damaged lexicons or unknown features now, and not once for each document."""
        from coref_transforms.mentions.detector import weights_by_feature

        scorers = self.scorers(self.choose_scheme(scheme))
        weights_by_feature(scorers.weights.detector.weights)
        _ = self.lexicons, scorers.easy_first, scorers.pairwise, scorers.maxent, scorers.confidence

    def _verify(self, part: str, folder: Path) -> None:
        for name, checksum in part_checksums(self.description["checksums"], part).items():
            try:
                found = file_checksum(folder / name.removeprefix(f"{part}/"))
            except OSError as error:
                raise damaged(self.place, f"{name} cannot be read ({error.strerror})") from error
            if found != checksum:
                raise damaged(
                    self.place, f"{name} is not the file that the weights were fitted with"
                )

    def __getstate__(self) -> dict[str, Any]:
        # An ONNX session cannot be sent to another process; it is loaded again there.
        return {**self.__dict__, "_loaded": {}}


def load_model(place: Place = None, *, threads: int = 1, gpu: bool = False) -> Model:
    """Read the description and weights of "accurate", a folder or a URL, or the default ones."""
    folder, model_place = _locate(place)
    shown = model_place or str(folder)
    if not (folder / DESCRIPTION_FILE).exists():
        _require_encoder(folder, shown)
        raise CorefbeamError(
            f"the model at {shown} has an encoder but no fitted weights. Fit them with "
            f"`corefbeam train TRAIN --dev DEV --model {shown} -o {shown}`"
        )
    description = parse_description(_read(folder, DESCRIPTION_FILE, shown), shown)
    checksums = description["checksums"]
    data = _read(folder, WEIGHTS_FILE, shown)
    if hashlib.sha256(data).hexdigest() != checksums[WEIGHTS_FILE]:
        raise damaged(shown, f"{WEIGHTS_FILE} does not match its checksum")
    weights = weights_from_json(data, shown)
    if weights.encoder_checksum != combined_checksum(part_checksums(checksums, ENCODER)):
        raise damaged(shown, f"{WEIGHTS_FILE} was fitted for another encoder")
    weights.model_place = model_place
    encoder_folder = folder / ENCODER
    if folder == ACCURATE_MODEL:
        encoder_folder = cache_folder() / weights.encoder_checksum[:32] / ENCODER
    return Model(
        weights=weights,
        description=description,
        folder=folder,
        checksum=combined_checksum(checksums),
        encoder_folder=encoder_folder,
        lexicon_folder=folder / LEXICONS,
        threads=threads,
        gpu=gpu,
    )


def load_unfitted(place: Place = None, *, threads: int = 1, gpu: bool = False) -> Model:
    """A folder's encoder and lexicons as they now are, without weights: what training starts from.

    A folder that `train-encoder` made has no lexicons, and gets the bundled ones.
    """
    folder, model_place = _locate(place)
    if folder == ACCURATE_MODEL:
        model = load_model(place, threads=threads, gpu=gpu)
        model.whole_encoder()
        return model.with_weights(dataclasses.replace(model.weights, schemes={}))
    shown = model_place or str(folder)
    _require_encoder(folder, shown)
    if (folder / DESCRIPTION_FILE).exists():  # Only to refuse a format that is too new.
        parse_description(_read(folder, DESCRIPTION_FILE, shown), shown)
    encoder = read_encoder_description(folder / ENCODER, shown)
    lexicon_folder = (folder if (folder / LEXICONS).is_dir() else BUNDLED_MODEL) / LEXICONS
    files = part_files(folder / ENCODER, ENCODER) | part_files(lexicon_folder, LEXICONS)
    checksums = {name: file_checksum(path) for name, path in files.items()}
    encoder_checksum = combined_checksum(part_checksums(checksums, ENCODER))
    return Model(
        weights=Weights("all", {}, model_place, encoder_checksum),
        description={"schemes": encoder["schemes"], "encoder": encoder, "checksums": checksums},
        folder=folder,
        checksum=combined_checksum(checksums),
        encoder_folder=folder / ENCODER,
        lexicon_folder=lexicon_folder,
        threads=threads,
        gpu=gpu,
    )


def model_for(weights: Weights, *, threads: int = 1, gpu: bool = False) -> Model:
    """The model that a side input names, under those weights. Each process opens it once."""
    key = (weights.model_place, weights.encoder_checksum, threads, gpu)
    with _LOADING:
        if key not in _MODELS:
            model = load_model(weights.model_place, threads=threads, gpu=gpu)
            if model.weights.encoder_checksum != weights.encoder_checksum:
                raise CorefbeamError(
                    f"the encoder at {model.place} is not the one that this job's weights were "
                    "fitted with. Give every worker the same model and the same version of "
                    "corefbeam, and leave the model unchanged during a run"
                )
            _MODELS[key] = model
        model = _MODELS[key]
        return model if model.weights == weights else model.with_weights(weights)


def read_encoder_description(encoder_folder: Path, place: str) -> dict[str, Any]:
    """What encoder.json says of the encoder's origin."""
    data = _read(encoder_folder, Path(ENCODER_DESCRIPTION_FILE).name, place)
    content = parse_json_object(data, place, ENCODER_DESCRIPTION_FILE)
    if not isinstance(content.get("schemes"), list) or not content["schemes"]:
        raise damaged(place, f"{ENCODER_DESCRIPTION_FILE} names no scheme")
    wanted = ("schemes", "base", "training_data", "scores", "licences")
    return {key: content[key] for key in wanted if key in content}


def _locate(place: Place) -> tuple[Path, str | None]:
    """The local folder, and the name by which another process finds the same model."""
    if place is None or (place == DEFAULT and not os.path.isdir(DEFAULT)):
        return BUNDLED_MODEL, None
    name = os.fspath(place)
    if name == ACCURATE and not os.path.isdir(name):
        return ACCURATE_MODEL, ACCURATE
    if is_url(name):
        return fetch_model(name), name
    folder = Path(name).expanduser().absolute()
    return folder, str(folder)


def _require_encoder(folder: Path, place: str) -> None:
    if not (folder / ENCODER_DESCRIPTION_FILE).is_file():
        raise CorefbeamError(
            f"there is no model at {place}: a model is a folder with {DESCRIPTION_FILE} and "
            f"{ENCODER_DESCRIPTION_FILE}. Give `accurate` or a folder that `corefbeam train` "
            "wrote, or name no model to use the default one"
        )


def _read(folder: Path, name: str, place: str) -> bytes:
    try:
        return (folder / name).read_bytes()
    except OSError as error:
        raise damaged(place, f"{name} cannot be read ({error.strerror})") from error
