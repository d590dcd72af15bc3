"""The Arrow schema of a record.

It is stated, not inferred: a part in which no event has a page must still agree with the others.
"""

from types import NoneType
from typing import Any, get_args, get_origin, get_type_hints, is_typeddict

import pyarrow as pa

from ..records import Record

_SCALARS = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}


def _arrow_type(hint: Any) -> pa.DataType:
    if is_typeddict(hint):
        return pa.struct([(name, _arrow_type(part)) for name, part in get_type_hints(hint).items()])
    if hint in _SCALARS:
        return _SCALARS[hint]
    (inner,) = (argument for argument in get_args(hint) if argument is not NoneType)
    return pa.list_(_arrow_type(inner)) if get_origin(hint) is list else _arrow_type(inner)


RECORD_SCHEMA = pa.schema(_arrow_type(Record))
