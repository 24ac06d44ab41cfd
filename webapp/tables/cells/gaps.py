"""The marks that people and programs put where a value is missing."""

SPREADSHEET_ERROR = r"#[A-Z][A-Z/0_ ]*[!?]|#(?:N/[AD]|NV|NA|SAKNAS)|#¡[A-Z/0]+!|#{3,}|Err:[0-9]+"

# Case matters among words: "Na" is sodium and "Nan" is a name.
GAP_AMONG_WORDS = (
    rf"^(?:|NA|[Nn]/[Aa]|n\.a\.?|N\.A\.?|<NA>|NaN|nan|NaT|NULL|null|\\N|\?+|\.+|[-–—]+|…"
    rf"|{SPREADSHEET_ERROR})$"
)
GAP_AMONG_VALUES = (
    r"^(?i:n[./ ]?[adr]\.?|<na>|-?nan|nat|null|none|nil|missing|unknown|undefined|no data"
    rf"|not available|k\. ?a\.|\\n|[-–—_?.*:…/]*|{SPREADSHEET_ERROR})$"
)
