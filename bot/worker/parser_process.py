"""A parser process. It answers each Snapshot with its Context."""

from patchexplainer.bot.worker.rpc import serve_requests
from patchexplainer.model.context.build import build_context

if __name__ == "__main__":
    serve_requests(build_context)
