"""What is known of names, apart from any document: spellings, nicknames and the user's aliases."""

from coref_transforms.names.aliases import Aliases, Entity
from coref_transforms.names.aliases_file import AliasesSource, read_aliases

__all__ = ["Aliases", "AliasesSource", "Entity", "read_aliases"]
