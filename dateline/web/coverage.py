"""A search's coverage as CSV."""

import io

from starlette.responses import Response

from dateline.formats import write_csv
from dateline.web.results import search_of
from dateline.web.state import State
from dateline.web.visit import HEADERS, Visit


def coverage_download(visit: Visit, state: State) -> Response:
    import duckdb  # no other page needs it

    from dateline.coverage import columns_asked_for, coverage

    try:
        rows = coverage(state.index, search_of(visit), columns_asked_for(visit.given))
    except duckdb.IOException as error:  # the app then tries again on the next state
        raise FileNotFoundError(str(error)) from error
    text = io.StringIO()
    write_csv(rows.to_reader(), text)
    headers = HEADERS | {"Content-Disposition": 'attachment; filename="coverage.csv"'}
    # Without a byte order mark, Excel does not read Chinese as UTF-8.
    return Response(text.getvalue().encode("utf-8-sig"), media_type="text/csv", headers=headers)
