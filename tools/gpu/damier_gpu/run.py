"""A run: rounds of play and training, and then last passes. A checkpoint follows each round and each pass."""

import time

import torch

from damier_gpu import network_file
from damier_gpu.device import Device
from damier_gpu.files import whole_file
from damier_gpu.model import Model
from damier_gpu.options import Options
from damier_gpu.samples import Samples
from damier_gpu.selfplay import WIDTH, Counters, SelfPlay
from damier_gpu.tables import build_tables
from damier_gpu.weights import Weights, widened, width_of

CHECKPOINT_VERSION = 1
# About 15 seconds on an H200.
SEARCH_STEPS_PER_ROUND = 200_000
# A round trains on this many samples for each that it has made.
REPLAYS = 3.5
# The last passes round the dense weights from this share of their steps on.
ROUNDED_FROM = 0.7


class Run:
    def __init__(self, options: Options, device: Device) -> None:
        self.options, self.device = options, device
        self.checkpoint = options.directory / "checkpoint.pt"
        self.counters = Counters()
        # The player, and the teacher once there is one, with the last passes that each has made.
        self.models: dict[str, Model] = {}
        self.passes: dict[str, int] = {}
        if self.checkpoint.exists():
            self._resume()
        else:
            self._begin()
        overshoot = device.players * SEARCH_STEPS_PER_ROUND // options.nodes
        wanted = max(options.positions, self.counters.samples) + overshoot
        self.samples = Samples(device, options.directory, min(wanted, device.max_samples), self.counters.samples)

    def _begin(self) -> None:
        if not (start := self.options.start):
            raise ValueError(f"{self.options.directory} has no run to resume; --from names the network to begin with")
        weights, self.calibration = network_file.read(start)
        if width_of(weights) != WIDTH:
            raise ValueError(f"{start}: the network has {width_of(weights)} units, and only {WIDTH} can play")
        self.models["final"] = Model(self.device, weights)
        self.options.directory.mkdir(parents=True, exist_ok=True)

    def _resume(self) -> None:
        state = torch.load(self.checkpoint, map_location="cpu", weights_only=True)
        if state["version"] != CHECKPOINT_VERSION:
            raise ValueError(f"{self.checkpoint}: a later release wrote this checkpoint")
        self.counters, self.passes, self.calibration = Counters(*state["counters"]), state["passes"], state["header"]
        self.models = {name: Model.from_state(self.device, model) for name, model in state["models"].items()}
        print(f"resuming at {self.counters.samples:,} positions", flush=True)

    def _save(self) -> None:
        state = {
            "version": CHECKPOINT_VERSION,
            "counters": list(self.counters),
            "passes": self.passes,
            "header": self.calibration,
            "models": {name: model.state() for name, model in self.models.items()},
        }
        with whole_file(self.checkpoint) as file:
            torch.save(state, file)

    def complete(self) -> None:
        # A bad file must be reported before the games, which take long.
        first_teacher = self._read_teacher()
        if self.counters.samples < self.options.positions:
            self._reinforce()
        teacher = None
        if width := self.options.teacher:
            name = f"teacher-{width}"
            if name not in self.models:
                self.models[name] = Model(self.device, widened(first_teacher or self.models["final"].weights(), width))
                self.passes.pop("final", None)
            self._anneal(name, teacher=None)
            teacher = self.models[name]
        self._anneal("final", teacher)

    def _read_teacher(self) -> Weights | None:
        if not (path := self.options.teacher_start):
            return None
        weights, _ = network_file.read(path)
        if width_of(weights) > (self.options.teacher or 0):
            raise ValueError(f"{path}: the network needs --teacher with at least its {width_of(weights)} units")
        return weights

    def _reinforce(self) -> None:
        options, device, model = self.options, self.device, self.models["final"]
        # New games outdate the last passes of a run that is being extended.
        self.models, self.passes = {"final": model}, {}
        tables = build_tables(device.kernels, device.table_pieces)
        games = SelfPlay(device.kernels, tables, device.players, options.seed, self.counters)
        while (before := self.counters.samples) < options.positions:
            began = time.monotonic()
            self.counters = games.play(model.weights(), self.samples.ring, options.nodes, SEARCH_STEPS_PER_ROUND)
            if not (made := self.counters.samples - before):
                continue
            self.samples.store_up_to(self.counters.samples)
            loss = model.loss(self.samples.random_batch(before))
            self._learn_round(model, before)
            self._save()
            speed = made / (time.monotonic() - began)
            progress = f"{self.counters.samples:,} of {options.positions:,} positions, {speed:,.0f} a second"
            print(f"{progress}, {self.counters.games:,} games, loss on new games {loss:.6f}", flush=True)

    def _learn_round(self, model: Model, first_new: int) -> None:
        """Two batches in five are of the round's games, and the others of the newest two thirds of all."""
        steps = int(REPLAYS * (self.samples.count - first_new) / self.device.batch_size)
        for step in range(steps):
            batch = self.samples.random_batch(first_new if step % 5 < 2 else self.samples.count // 3)
            model.learn(batch, self.options.pace * min((step + 1) / 20, 1 - step / steps))

    def _anneal(self, name: str, teacher: Model | None) -> None:
        """Passes over the samples with rates that fall to nothing. A teacher's opinion makes half of each label."""
        model, passes, batches = self.models[name], self.options.passes, self.samples.batches_per_epoch
        for done in range(self.passes.get(name, 0), passes):
            for step, batch in enumerate(self.samples.epoch(), done * batches + 1):
                if teacher:
                    batch.labels = (batch.labels + teacher.predict(batch).sigmoid()) / 2
                share = step / (passes * batches)
                model.learn(batch, self.options.pace * min(step / 50, 1 - share), is_rounded=share > ROUNDED_FROM)
            self.passes[name] = done + 1
            self._save()
            loss = model.loss(self.samples.random_batch(0))
            print(f"{name}: pass {done + 1} of {passes}, training loss {loss:.6f}", flush=True)
        path = self.options.directory / f"{name}.net"
        network_file.write(path, model.weights(), self.calibration, self.options.coarseness)
        print(f"wrote {path}", flush=True)
