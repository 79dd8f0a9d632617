"""The recognisers that can be scored and saved. Importing this loads no numerical library."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from analysis.learning.scoring import Model


@dataclass(frozen=True)
class Method:
    title: str
    module: str  # has `FEATURE_SETS`, whose columns its models take side by side
    maker: str  # the module's function from a `seed`, and `trees` if it has any, to a model
    has_trees: bool = False

    @property
    def feature_sets(self) -> tuple[str, ...]:
        return tuple(import_module(self.module).FEATURE_SETS)

    def make(self, seed: int, trees: int) -> "Model":
        size = {"trees": trees} if self.has_trees else {}
        model: Model = getattr(import_module(self.module), self.maker)(seed=seed, **size)
        return model


METHODS = {
    "auto": Method("our best recogniser", "analysis.learning.auto", "make_auto"),
    "forest": Method("the thesis's forest on MLBNS", "analysis.learning.forest", "Forest", True),
    "svm": Method("Bernhardt's vote of SVMs", "analysis.learning.svm", "Svm"),
}
