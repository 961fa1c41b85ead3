"""A parser process. It answers a Snapshot with its Context, and if asked with the findings too."""

from patchexplainer.bot.worker.rpc import serve_requests
from patchexplainer.model.check import check
from patchexplainer.model.context.build import build_context
from patchexplainer.model.records import Context, Finding, Preferences, Snapshot


def answer(
    request: Snapshot | tuple[Snapshot, Preferences],
) -> Context | tuple[Context, list[Finding]]:
    if isinstance(request, Snapshot):
        return build_context(request)
    snapshot, preferences = request
    context = build_context(snapshot)
    return context, check(context, preferences)


if __name__ == "__main__":
    serve_requests(answer)
