"""What the warehouse's format fixes about `url_key`. `udfs.urls` makes the keys."""

URL_KEY_VERSION = 1


def is_under(key: str, prefix: str) -> bool:
    """Keys drop a closing slash, so the folder `/news/` also covers `/news` and `/news?page=2`."""
    folder = prefix.removesuffix("/")
    return key.startswith((prefix, f"{folder}?")) or key == folder
