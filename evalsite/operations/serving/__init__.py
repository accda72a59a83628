"""The processes of a running site: web servers, the worker, and what keeps them together."""
