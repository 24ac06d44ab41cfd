FROM python:3.15-slim

COPY pyproject.toml constraints.txt README.md /source/
COPY webapp /source/webapp
COPY docs /source/docs
COPY static /source/static
COPY templates /source/templates
RUN pip install --no-cache-dir --constraint /source/constraints.txt "/source[postgresql]" \
    && useradd --create-home slopewise \
    && install -d -o slopewise /data

USER slopewise
ENV SLOPEWISE_HOST=0.0.0.0 SLOPEWISE_PORT=8000 SLOPEWISE_DATABASE=sqlite:////data/slopewise.sqlite3
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:$SLOPEWISE_PORT/health')"
CMD ["slopewise", "serve"]
