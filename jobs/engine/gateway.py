"""Fewer calls from the driver's Python to its JVM, which are a tenth of a short run."""

from typing import Any

from py4j.java_gateway import JavaClass, JavaMember, JavaPackage, JVMView


class _Remembering:
    """py4j asks the JVM what a class's or a method's name means each time that it is used."""

    def __getattr__(self, name: str) -> Any:
        found = super().__getattr__(name)  # type: ignore[misc]
        if kind := _REMEMBERING.get(type(found)):
            found.__class__ = kind
        if kind or isinstance(found, JavaMember):  # a field's value may change
            self.__dict__[name] = found
        return found


_REMEMBERING = {
    kind: type(kind.__name__, (_Remembering, kind), {})
    for kind in (JVMView, JavaPackage, JavaClass)
}


def remember_names(jvm: JVMView) -> None:
    jvm.__class__ = _REMEMBERING.get(type(jvm), type(jvm))
