import logging
import re

# A long run of token characters in a path, or whatever follows a prefix that only tokens follow.
TOKEN = re.compile(
    r"(?<=/)[\w-]{20,}(?![\w-]|\.py)|(?:(?<=/judge/)|(?<=/join/)|(?<=Bearer ))[\w-]+", re.ASCII
)
URL_PASSWORD = re.compile(r"(://[^:/\s]*:)[^@\s]+@")


class RedactingFormatter(logging.Formatter):
    """Keeps the secrets in links and addresses out of the log, tracebacks included."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s[%(process)d]: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return URL_PASSWORD.sub(r"\1[secret]@", TOKEN.sub("[secret]", super().format(record)))


class BriefRefusals(logging.Filter):
    """A request that was refused is no fault of the site's, so it gets a line and no traceback."""

    def filter(self, record: logging.LogRecord) -> bool:
        if getattr(record, "status_code", 500) < 500:
            record.exc_info = record.exc_text = None
        return True
