"""Short links to views of snapshots, and who made which."""

import hmac
import re
import time
from base64 import urlsafe_b64encode
from dataclasses import dataclass

import msgspec
from sqlalchemy import ColumnElement, select

from webapp.store.database import Database
from webapp.store.datasets import storable
from webapp.store.schema import datasets, links, shares

MOST_SHARES = 500


@dataclass(frozen=True)
class Link:
    token: str
    snapshot: str
    query: str
    title: str
    note: str


@dataclass(frozen=True)
class Share:
    """A link, with the view that its maker had before them."""

    link: Link
    dataset: str
    view: str
    root: str  # the data set whose deletion ends the link
    snapshot_name: str


class Links:
    def __init__(self, database: Database, secret: str) -> None:
        self._database = database
        self._secret = secret.encode()

    def add(self, snapshot: str, query: str, title: str, note: str) -> Link:
        """The same view and words give the same link, whoever asks."""
        content = snapshot, query, storable(title), storable(note)
        link = Link(self._digest("link", *content), *content)
        with self._database.writing() as connection:
            connection.execute(self._database.insert(links).on_conflict_do_nothing(), vars(link))
        return link

    def note_share(self, link: Link, owner: str, dataset: str, view: str) -> None:
        key = self._digest("share", dataset, view, link.snapshot)
        latest = {"link": link.token, "created": time.time()}
        share = self._database.insert(shares).values(
            owner=owner, key=key, dataset=dataset, view=view, **latest
        )
        with self._database.writing() as connection:
            connection.execute(
                share.on_conflict_do_update(index_elements=shares.primary_key, set_=latest)
            )

    def get(self, token: str) -> Link | None:
        if not re.fullmatch(r"[\w-]{16}", token, re.ASCII):
            return None
        with self._database.reading() as connection:
            row = connection.execute(select(links).filter_by(token=token)).first()
        return Link(*row) if row else None

    def of_dataset(self, owner: str | None, dataset: str) -> list[Share]:
        """What this browser shared while it looked at this data set."""
        return self._shares(owner, shares.c.dataset == dataset)

    def under(self, owner: str | None, roots: list[str]) -> list[Share]:
        return self._shares(owner, datasets.c.source.in_(roots))

    def origin(self, owner: str | None, link: str) -> Share | None:
        return next(iter(self._shares(owner, shares.c.link == link)), None)

    def _shares(self, owner: str | None, condition: ColumnElement[bool]) -> list[Share]:
        """The newest first."""
        query = (
            select(links, shares.c.dataset, shares.c.view, datasets.c.source, datasets.c.name)
            .join_from(shares, links)
            .join(datasets, datasets.c.token == links.c.snapshot)
            .where(shares.c.owner == owner, condition)
            .order_by(shares.c.created.desc())
            .limit(MOST_SHARES)
        )
        width = len(links.columns)
        with self._database.reading() as connection:
            return [Share(Link(*row[:width]), *row[width:]) for row in connection.execute(query)]

    def _digest(self, *parts: str) -> str:
        """96 bits that nobody without the server's secret can work out."""
        digest = hmac.digest(self._secret, msgspec.msgpack.encode(parts), "sha256")
        return urlsafe_b64encode(digest[:12]).decode()
