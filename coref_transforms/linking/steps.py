"""The steps of a linking job up to its ids, as plain functions between which a runner shuffles.

    parts -> survey -> join_blocks -> answer_offers -> give_ids -> label -> list_entities -> finish

Each step gives its values by bucket. Only `survey` reads the archives. It sets the mentions aside
in the work folder, so that what is shuffled follows the number of names, not of mentions.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

import pyarrow as pa

from coref_transforms.archive.reading import read_columns
from coref_transforms.linking import joining
from coref_transforms.linking.directory import DIRECTORY_SCHEMA, directory_of
from coref_transforms.linking.groups import Group, Member
from coref_transforms.linking.job import LinkFolder, LinkJob, Task
from coref_transforms.linking.joining import Offer
from coref_transforms.linking.profiles import Profile, block_of, listed_signature, signature
from coref_transforms.linking.sightings import sight
from coref_transforms.linking.tables import table_of_rows, write_table
from coref_transforms.linking.tally import Tally
from coref_transforms.linking.tokens import COLUMNS
from schemas.linking import MENTION_SCHEMA

SET_ASIDE = "set-aside"
SET_ASIDE_SCHEMA = pa.schema(
    [
        *(field for field in MENTION_SCHEMA if field.name != "entity"),
        pa.field("spelling", pa.string(), nullable=False),
        pa.field("referent", pa.int32(), nullable=False),
    ]
)
REFERENTS = "referents"
REFERENT_SCHEMA = pa.schema(
    pa.field(name, kind, nullable=False)
    for name, kind in (
        ("record", pa.int32()),  # its number in the task, since ids may repeat
        ("signature", pa.int64()),
        ("bare_signature", pa.int64()),  # for when its context is not among the sample
        ("kind", pa.string()),
        ("name", pa.string()),
        ("descriptions", pa.string()),  # a line each
    )
)


class Piece(NamedTuple):
    """All of an entity that lies in one block."""

    entity: int  # the same for all its pieces
    rank: int  # the piece of the highest owns the id
    members: list[tuple[int, float]]  # signatures and confidences
    keys: list[int]  # the signatures of the names of which it is the main bearer
    earlier_id: tuple[int, int, str]  # its documents and names under that id; ids are never empty
    listed: str


class BucketMessage(NamedTuple):
    """What one bucket sends another, between the joins of full names and of lone words."""

    lone_names: list[Tally]
    offers: list[Offer]
    pieces: list[Piece]


def bucket_of(text: str, job: LinkJob) -> int:
    return crc32(text.encode()) % job.buckets


def survey(task: Task, job: LinkJob) -> dict[int, Tally]:
    """The profiles of some parts, counted."""
    folder = LinkFolder(job.output)
    folder.require_token(job.token)
    tallies = {bucket: Tally() for bucket in range(job.buckets)}
    mentions: list[tuple] = []
    referents: list[tuple] = []
    record = 0
    for part in task.parts:
        for batch in read_columns(part, COLUMNS, lambda batch: list(sight(batch, job.aliases))):
            for document, text, sightings in batch:
                rows: list[tuple] = []
                for profile, context, name, descriptions, own in sightings:
                    tally = tallies[bucket_of(block_of(profile.key), job)]
                    encoded = profile.encode()
                    tally.counts[encoded] += 1
                    fine = bare = signature(encoded)
                    if context:
                        tally.note(encoded, context)
                        fine = signature(encoded, context)
                    rows += [
                        (document, start, end, text[start:end], *rest, len(referents))
                        for start, end, *rest in own
                    ]
                    described = "\n".join(descriptions)
                    referents.append((record, fine, bare, profile.kind, name, described))
                mentions += sorted(rows, key=lambda row: (row[1], -row[2]))
                record += 1
    for kind, rows, schema in (
        (SET_ASIDE, mentions, SET_ASIDE_SCHEMA),
        (REFERENTS, referents, REFERENT_SCHEMA),
    ):
        write_table(folder, job.work_file(kind, task.number), table_of_rows(rows, schema))
    return tallies


def join_blocks(bucket: int, tally: Tally, job: LinkJob) -> dict[int, BucketMessage]:
    """Join the full names of a bucket's blocks, and offer each group to its lone words."""
    messages: dict[int, BucketMessage] = defaultdict(lambda: BucketMessage([], [], []))
    messages[bucket].lone_names.append(lone := Tally())
    blocks: dict[str, list[str]] = defaultdict(list)
    lone_words = set()
    for encoded in sorted(tally.counts):
        key = encoded.partition("\t")[0]
        if " " in key:
            blocks[block_of(key)].append(encoded)
        else:
            lone.counts[encoded], lone.details[encoded] = (
                tally.counts[encoded],
                tally.sample(encoded),
            )
            lone_words.add(key)
    groups = [
        group
        for block in blocks.values()
        for group in joining.join_full_names(_groups(block, tally))
    ]
    for group, piece in zip(groups, _pieces([(g, None) for g in groups], job), strict=True):
        messages[piece.entity % job.buckets].pieces.append(piece)
        group.members = []  # an offer needs only what is known of the group
        for offer in joining.offers(group, piece.entity):
            receiver = bucket_of(offer.word, job)
            if receiver != bucket or offer.word in lone_words:
                messages[receiver].offers.append(offer)
    return dict(messages)


def answer_offers(
    bucket: int, messages: Iterable[BucketMessage], job: LinkJob
) -> dict[int, list[Piece]]:
    """Settle a bucket's lone words, and bring the pieces of each entity together."""
    pieces: dict[int, list[Piece]] = defaultdict(list, {bucket: []})
    offers: dict[str, list[Offer]] = defaultdict(list)
    tally = Tally()
    for message in messages:
        pieces[bucket] += message.pieces
        tally = message.lone_names[0] if message.lone_names else tally
        for offer in message.offers:
            offers[offer.word].append(offer)
    words: dict[str, list[str]] = defaultdict(list)
    for encoded in tally.counts:
        words[encoded.partition("\t")[0]].append(encoded)
    joined = [
        each
        for word, block in words.items()
        for each in joining.join_lone_names(_groups(block, tally), offers.get(word, []))
    ]
    for piece in _pieces(joined, job):
        pieces[piece.entity % job.buckets].append(piece)
    return dict(pieces)


def give_ids(bucket: int, messages: Iterable[list[Piece]], job: LinkJob) -> None:
    """Write a bucket's share of the directory."""
    entities: dict[int, list[Piece]] = defaultdict(list)
    for message in messages:
        for piece in message:
            entities[piece.entity].append(piece)
    rows = []
    for entity, pieces in sorted(entities.items()):
        pieces.sort(key=lambda piece: (-piece.rank, piece.members[0]))
        listed = pieces[0].listed
        users_id = job.aliases.entities[int(listed)].id if job.aliases and listed else None
        own_id = users_id or max(piece.earlier_id for piece in pieces)[2] or _new_id(entity, job)
        for piece in pieces:
            owns = int(piece is pieces[0])
            rows += [(member, own_id, confidence, owns) for member, confidence in piece.members]
        rows += [(key, own_id, 0.0, 1) for key in pieces[0].keys]
        rows += [(entity, own_id, 0.0, 0)] * bool(listed)  # by which it gets its preferred name
    write_table(
        LinkFolder(job.output), job.ids.names()[bucket], table_of_rows(rows, DIRECTORY_SCHEMA)
    )


def _new_id(entity: int, job: LinkJob) -> str:
    generation = job.ids.generation
    return (
        f"E{(signature(str(entity), str(generation)) if generation else entity) % (1 << 64):016x}"
    )


def _groups(block: list[str], tally: Tally) -> list[Group]:
    """One for each context in the sample of each profile, and one for the rest."""
    groups = []
    for encoded in block:
        profile, rest = Profile.decode(encoded), tally.counts[encoded]
        for context, count in sorted(tally.sample(encoded).items()):
            groups.append(Group.of(profile, context, Member(signature(encoded, context), count)))
            rest -= count
        if rest:
            groups.append(Group.of(profile, "", Member(signature(encoded), rest)))
    return groups


def _pieces(joined: list[tuple[Group, int | None]], job: LinkJob) -> list[Piece]:
    """Each group comes with the entity whose offer it took, if any."""
    groups = [group for group, _ in joined]
    bearers: dict[str, tuple[int, int, int]] = {}
    for number, group in enumerate(groups):
        for key, documents in group.keys.items():
            claim = documents, group.members[0].signature, number
            bearers[key] = max(bearers.get(key, claim), claim)
    keys: list[list[int]] = [[] for _ in groups]
    for key, (_, _, number) in bearers.items():
        keys[number].append(signature(key))

    pieces = []
    for (group, entity), own, earlier in zip(joined, keys, _earlier_ids(groups, job), strict=True):
        rank = group.documents if entity is None else 0
        if group.listed and job.aliases:
            entity = listed_signature(job.aliases.entities[int(group.listed)])
        elif entity is None:
            entity = min(member.signature for member in group.members)
        members = [(member.signature, member.confidence) for member in group.members]
        pieces.append(Piece(entity, rank, members, own, earlier, group.listed))
    return pieces


def _earlier_ids(groups: list[Group], job: LinkJob) -> list[tuple[int, int, str]]:
    """Each id goes to the group with the most of its documents or, failing those, with its name.

    Only one block may claim an id, so no other bucket gives it too.
    """
    found = [(0, 0, "")] * len(groups)
    if not job.earlier:
        return found
    asked = [(n, m.signature, m.documents, 0) for n, g in enumerate(groups) for m in g.members]
    asked += [(n, signature(k), 0, d) for n, g in enumerate(groups) for k, d in g.keys.items()]
    by_profile, by_name = Counter[tuple[int, str]](), Counter[tuple[int, str]]()
    ids = directory_of(job.earlier).owned_ids([each[1] for each in asked])
    for (number, _, documents, names), own_id in zip(asked, ids, strict=True):
        if own_id:
            by_profile[number, own_id] += documents
            by_name[number, own_id] += names
    claims = [
        (documents, by_name[number, own_id], own_id, groups[number].members[0].signature, number)
        for (number, own_id), documents in by_profile.items()
    ]
    taken = {entity.id for entity in job.aliases.entities} if job.aliases else set()
    for documents, names, own_id, _, number in sorted(claims, reverse=True):
        if own_id not in taken and not found[number][2]:
            found[number] = documents, names, own_id
            taken.add(own_id)
    return found
