"""The REST API. It calls the domain functions that the pages call, under the same permissions."""
