"""What `unsigned` and `by_reference` mean in compiled code, in Numba's extension API."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import (
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
    type_callable,
)


def define_unsigned(function: Callable[..., Any]) -> None:
    """Compile calls of `function` to a cast to an unsigned 64-bit integer."""

    def cast(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.cast(builder, arguments[0], signature.args[0], types.int64)

    type_callable(function)(lambda _: lambda number: types.uint64)
    lower_builtin(function, types.Number)(cast)


def define_by_reference(function: Callable[..., Any]) -> None:
    """Compile calls of `function` to copy a named tuple to the stack, and give its address."""

    def copy_to_stack(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        with builder.goto_entry_block():
            address = builder.alloca(arguments[0].type)
        builder.store(arguments[0], address)
        return address

    type_callable(function)(lambda _: lambda fields: _Reference(fields))
    lower_builtin(function, types.BaseNamedTuple)(copy_to_stack)


class _Reference(types.NamedTuple):  # type: ignore[misc]
    """The type of a named tuple's address. It inherits the typing of the fields."""

    def __init__(self, target: Any) -> None:
        super().__init__(target.types, target.instance_class)
        self.target = target
        self.name = f"Reference({target})"


@register_model(_Reference)
class _Pointer(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, reference: _Reference) -> None:
        fields = manager.lookup(reference.target).get_value_type()
        super().__init__(manager, reference, fields.as_pointer())


def _read_field(context: Any, builder: Any, reference: _Reference, address: Any, name: str) -> Any:
    # Unrolling and vectorising every short loop would make the code three times as long.
    builder.function.attributes.add("optsize")
    path = [context.get_constant(types.int32, n) for n in (0, reference.fields.index(name))]
    return builder.load(builder.gep(address, path, inbounds=True))


lower_getattr_generic(_Reference)(_read_field)
