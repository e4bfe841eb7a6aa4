"""The search engines."""

from taxonomy.web.engines.base import Engine, EngineError, Parameters, Results, plain_words
from taxonomy.web.engines.brave import Brave
from taxonomy.web.engines.mediawiki import MediaWiki
from taxonomy.web.engines.searxng import SearXNG

__all__ = [
    "ENGINES",
    "Brave",
    "Engine",
    "EngineError",
    "MediaWiki",
    "Parameters",
    "Results",
    "SearXNG",
    "plain_words",
]

ENGINES: dict[str, type[Engine]] = {engine.name: engine for engine in (MediaWiki, SearXNG, Brave)}
