"""The sizes past which a file is refused unread."""

MEGABYTE = 1_000_000

MAX_FILE_BYTES = 50 * MEGABYTE
MAX_UNZIPPED_BYTES = 100 * MEGABYTE
# A parsed tree takes many times the memory of its markup.
MAX_MARKUP_BYTES = 25 * MEGABYTE
MAX_PAGES = 2_000
MAX_PDF_CHARACTERS = 10_000_000
