# The pinned libraries are for x86-64, which a Mac with Apple silicon emulates. Set-up fetches them on the first make.
FROM --platform=linux/amd64 ubuntu:24.04
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates clangd curl g++ git make unzip zstd \
    && rm -rf /var/lib/apt/lists/*
