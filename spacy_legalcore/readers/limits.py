"""The limits past which a file is refused."""

MEGABYTE = 1_000_000

MAX_FILE_BYTES = 50 * MEGABYTE
MAX_UNZIPPED_BYTES = 100 * MEGABYTE
# A parsed tree takes many times the memory of its markup.
MAX_MARKUP_BYTES = 25 * MEGABYTE
MAX_PAGES = 2_000
MAX_PDF_CHARACTERS = 10_000_000

# What reading one file may use. The seconds are the processor's. They grow with the file's size,
# and with each page that gets read, so a long PDF has time and one that is stuck has none.
MAX_READING_BYTES = 1_000 * MEGABYTE
READING_SECONDS = 7
READING_SECONDS_PER_MEGABYTE = 20
READING_SECONDS_PER_PAGE = 0.5
MAX_READING_SECONDS = 180
