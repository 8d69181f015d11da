"""The formats of pictures and scans, known by their content and not by a file's name."""

import re

MEDIA_TYPES = {
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
    ".pdf": "application/pdf",
}
# Those that a page can show whoever made them, since they hold no scripts.
PHOTOS = (".jpg", ".png", ".webp")
_SIGNATURES = {
    ".jpg": rb"\xff\xd8\xff",
    ".png": rb"\x89PNG\r\n\x1a\n",
    ".webp": rb"RIFF....WEBP",
    ".pdf": rb"%PDF-",
}


def suffix_of(content: bytes) -> str:
    """One of `PHOTOS`, ".pdf" or nothing."""
    return next((name for name, start in _SIGNATURES.items() if re.match(start, content, re.S)), "")
