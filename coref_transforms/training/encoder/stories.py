"""Generated stories of a few plain sentences, whose chains are known by construction.

In corpora, "the singer" is usually someone already named, and a run of "he" is usually one man.
These show the other case: a new description is a new referent, and takes over the pronouns.
"""

from __future__ import annotations

import random
from dataclasses import dataclass, field

from schemas.document import Span

_ROLES = """actor architect artist banker beekeeper blacksmith butcher captain chemist coach dancer
    dentist detective diver doctor electrician explorer fisherman florist gardener guide hunter
    inspector jeweller judge landlord magician mayor merchant miller miner musician neighbour
    officer painter photographer pilot plumber poet porter potter priest reporter sailor scientist
    sculptor shepherd singer soldier student surgeon tenant tourist trader vet violinist waiter
    weaver witness child customer guest passenger patient stranger visitor""".split()
_THINGS = """bag basket bell bicycle blanket boat book bottle box bridge camera candle carpet chair
    clock coat contract cup curtain desk door engine fence gate hammer kettle ladder lamp letter
    machine map mirror net piano picture plan pot printer radio report roof rope shelf stove table
    tent ticket truck wagon wall window""".split()
_HANDLES = """bought carried checked cleaned dropped fetched fixed found hid inspected lifted lost
    moved opened packed painted polished pulled pushed repaired sold studied tested washed
    wrapped""".split()
_MEETS = (
    "called followed greeted helped hired met paid phoned praised thanked visited warned".split()
)
_RESTS = "laughed left nodded paused rested sighed smiled waited whistled yawned".split()
_BREAKS = "arrived broke cracked fell rattled shook vanished".split()
_QUALITIES = "cheap dirty heavy new old small useless wet".split()
_PRONOUNS = ("he", "she")


@dataclass
class Story:
    words: list[str] = field(default_factory=list)
    sentence_starts: list[int] = field(default_factory=list)
    chains: dict[str, list[Span]] = field(default_factory=dict)  # by referent

    def add(self, *parts: str | tuple[str, str]) -> None:
        """Add a sentence. A part is words, or words with their referent."""
        self.sentence_starts.append(first := len(self.words))
        for part in (*parts, "."):
            text, referent = (part, "") if isinstance(part, str) else part
            start = len(self.words)
            self.words += text.split()
            if referent:
                self.chains.setdefault(referent, []).append((start, len(self.words)))
        self.words[first] = self.words[first].capitalize()


def make_story(seed: int) -> Story:
    draw, story = random.Random(seed), Story()
    roles, things = draw.sample(_ROLES, 12), draw.sample(_THINGS, 18)
    usual = draw.choice(_PRONOUNS)
    cast: dict[str, str] = {}

    def thing() -> tuple[str, str]:
        noun = things.pop()
        return draw.choice([f"the {noun}"] * 3 + [f"a {noun}".replace("a e", "an e")]), noun

    for _ in range(draw.randint(1, 5)):
        if draw.random() < 0.2:
            story.add(subject := thing(), draw.choice(_BREAKS))
            story.add(("it", subject[1]), "was", draw.choice(_QUALITIES))
            continue
        role = draw.choice(list(cast)) if cast and draw.random() < 0.2 else roles.pop()
        pronoun = cast.setdefault(role, draw.choice([usual, usual, *_PRONOUNS]))
        person = f"the {role}", role
        if draw.random() < 0.25:  # a pronoun after two people could mean either, so none follows
            other = roles.pop()
            story.add(person, draw.choice(_MEETS), (f"the {other}", other))
            continue
        story.add(person, draw.choice(_HANDLES), handled := thing())
        for _ in range(draw.choice([0, 1, 1, 1, 2])):
            ending = draw.randrange(4)
            if ending == 0:
                story.add((pronoun, role), draw.choice(_RESTS))
            elif ending == 1:
                again = draw.choice(["it", f"the {handled[1]}"])
                story.add((pronoun, role), draw.choice(_HANDLES), (again, handled[1]))
            else:
                story.add((pronoun, role), draw.choice(_HANDLES), handled := thing())
    return story
