"""The articles of a run that is under way: those just cleaned, and the stored ones beside them."""

from collections.abc import Sequence

from pyspark.sql import DataFrame

from jobs.engine.changes import Changes, reconcile
from jobs.engine.scope import Scope
from jobs.engine.work import Work
from schemas.grouping import MEMBERS

# What a member has before its story is known.
UNGROUPED = [name for name in MEMBERS.names if name not in ("story_id", "component")]


class Members:
    def __init__(self, work: Work, cleaned: DataFrame, scope: Scope) -> None:
        """`cleaned` are all the articles in `scope`, most of which come out as they did before."""
        self._work = work
        same = ["article_id", "fingerprint"]
        stored = scope.of(work.read(MEMBERS, [*same, "text_id"]), "article_id")
        changed = Changes(stored, cleaned, [*same, "text_id"]).either.drop("fingerprint")
        # The ids of the articles that came, went or changed, and of their texts then and now.
        self.edited = work.scope(changed)
        self._fresh = self.edited.of(cleaned, "article_id")

    def having(self, texts: Scope, columns: Sequence[str]) -> DataFrame:
        fresh = texts.of(self._fresh, "text_id").select(*columns)
        if self.edited.is_everything:
            return fresh
        stored = self._work.read_in(MEMBERS, texts, "text_id", list({*columns, "article_id"}))
        return self.edited.outside(stored, "article_id").select(*columns).union(fresh)

    def connected_with(self, texts: Scope) -> Scope:
        """These texts, and all that were in a component with one."""
        work = self._work
        stored = work.read(MEMBERS, ["text_id", "component"])
        components = work.scope(texts.of(stored, "text_id").select("component"))
        return work.scope(texts, components.of(stored, "component").select("text_id"))

    def store(self, grouped: DataFrame, texts: Scope) -> None:
        same = ["article_id", "fingerprint", "story_id", "component"]
        self._work.append(MEMBERS, reconcile(self._work, MEMBERS, grouped, same, texts, "text_id"))
