"""The Apps whose pull requests are written like a person's, and are treated so."""

_CODING_AGENTS = frozenset(
    "amazon-q-developer augmentcode chatgpt-codex-connector claude codegen-sh copilot "
    "copilot-swe-agent cursor devin-ai-integration ellipsis-dev factory-droid google-labs-jules "
    "jetbrains-junie kiro-agent openai-code-agent anthropic-code-agent opencode-agent "
    "openhands-agent openhands-ai roomote seer-by-sentry sweep-ai tembo".split()
)


def plain_login(login: str) -> str:
    """REST spells an App's login with `[bot]`, and GraphQL without."""
    return login.lower().removesuffix("[bot]")


def is_coding_agent(login: str) -> bool:
    return plain_login(login) in _CODING_AGENTS
