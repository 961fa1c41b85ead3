# One image for CPU and GPU: PyTorch brings its own CUDA libraries, and uses a GPU that
# `docker run --gpus all` passes in. TORCH_INDEX can name PyTorch's CPU index for a smaller image.
FROM python:3.11-slim AS build
ARG TORCH_INDEX=""
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
RUN python -m venv /opt/venv
WORKDIR /source
COPY requirements.txt .
RUN if [ -n "$TORCH_INDEX" ]; then \
      /opt/venv/bin/pip install --no-deps --index-url "$TORCH_INDEX" -c requirements.txt torch; \
    fi
COPY pyproject.toml README.md LICENSE ./
COPY bot bot
COPY model model
RUN /opt/venv/bin/pip install -c requirements.txt '.[train]'

FROM python:3.11-slim
# git is for mining and retraining; tini reaps the worker's children. Triton needs gcc and the C
# library's headers to compile a model's layers for training on a GPU.
RUN apt-get update \
    && apt-get install -y --no-install-recommends gcc git libc6-dev tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data --create-home patchexplainer
COPY --from=build /opt/venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH PATCHEXPLAINER_HOME=/data HF_HOME=/data/models
# A container's own loopback is out of everyone's reach. Publishing the port decides who may read.
ENV PATCHEXPLAINER_METRICS_HOST=0.0.0.0
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8080 9464
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s \
    CMD ["python", "-c", "import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8080/healthz', timeout=8)"]
ENTRYPOINT ["tini", "--", "patchexplainer"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8080"]
