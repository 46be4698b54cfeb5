"""Scripts, captions, sheets and annotation files. `reading.FORMATS` lists them."""
