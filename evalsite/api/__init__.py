"""The REST API. It calls the functions and forms that the pages call, under the same permissions."""
