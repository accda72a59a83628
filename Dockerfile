FROM python:3.12-slim
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONUNBUFFERED=1 EVALSITE_DATA_DIR=/data NUMBA_CACHE_DIR=/data/numba
# All that learned metrics download is in one folder, where uv can link from its cache in place of copying.
ENV HF_HOME=/data/environments/huggingface UV_CACHE_DIR=/data/environments/uv \
    UV_PYTHON_INSTALL_DIR=/data/environments/python

COPY requirements.txt /source/
RUN pip install -r /source/requirements.txt
COPY . /source
RUN pip install --no-deps --no-build-isolation /source \
    && useradd --create-home evalsite \
    && install -d -o evalsite -m 700 /data /data/environments

USER evalsite
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["evalsite"]
CMD ["serve", "--bind", "0.0.0.0:8000"]
