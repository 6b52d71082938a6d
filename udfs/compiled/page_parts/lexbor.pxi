# The parser's own tree. selectolax ships no headers, so a node is declared here as lexbor declares
# it, and checked on import. Attributes are read through the accessors that lexbor exports.

import ctypes

import selectolax.lexbor


cdef extern from *:
    """
    typedef struct { PyObject_HEAD void *methods; void *node; PyObject *parser; } SelectolaxNode;
    typedef struct {
        void *events;
        size_t local_name, prefix, ns;
        void *owner_document, *next, *prev, *parent, *first_child, *last_child, *user;
        int type;
    } LexborDomNode;
    typedef struct { LexborDomNode node; const char *data; size_t length; } LexborDomText;
    """
    ctypedef class selectolax.lexbor.LexborNode [object SelectolaxNode, check_size ignore]:
        cdef void *node
        cdef object parser

    ctypedef struct LexborDomNode:
        size_t local_name
        void *next
        void *parent
        void *first_child

    ctypedef struct LexborDomText:
        const char *data
        size_t length

ctypedef void *Node
ctypedef void *(*Step)(void *) noexcept
ctypedef const char *(*Bytes)(void *, size_t *) noexcept

cdef struct Text:
    const char *data  # NULL for an attribute that is absent or has no value
    size_t size

cdef object _library = ctypes.CDLL(selectolax.lexbor.__file__)


cdef void *_exported(str name) except NULL:
    return <void *><size_t>ctypes.cast(getattr(_library, f"lxb_dom_{name}"), ctypes.c_void_p).value


cdef Step first_attribute = <Step>_exported("element_first_attribute_noi")
cdef Step next_attribute = <Step>_exported("element_next_attribute_noi")
cdef Bytes _element_name = <Bytes>_exported("element_qualified_name")
cdef Bytes _attribute_name = <Bytes>_exported("attr_qualified_name")
cdef Bytes _attribute_value = <Bytes>_exported("attr_value_noi")

cdef object _probe = selectolax.lexbor.LexborHTMLParser("<p>probe<!-- -->")
cdef LexborNode _probe_text = _probe.css_first("p").first_child
cdef size_t TEXT_TAG = _probe_text.tag_id
cdef size_t COMMENT_TAG = _probe_text.next.tag_id

if not (
    <size_t>_probe_text.node == _probe_text.mem_id
    and tag_of(_probe_text.node) == TEXT_TAG
    and <size_t>next_sibling(_probe_text.node) == _probe_text.next.mem_id
    and <size_t>parent_of(_probe_text.node) == _probe_text.parent.mem_id
    and first_child(parent_of(_probe_text.node)) == _probe_text.node
    and equals(text_in(_probe_text.node), "probe")
):
    raise ImportError("Dateline cannot read the trees of this version of selectolax.")


cdef inline size_t tag_of(Node node) noexcept:
    return (<LexborDomNode *>node).local_name


cdef inline Node first_child(Node node) noexcept:
    return (<LexborDomNode *>node).first_child


cdef inline Node next_sibling(Node node) noexcept:
    return (<LexborDomNode *>node).next


cdef inline Node parent_of(Node node) noexcept:
    return (<LexborDomNode *>node).parent


cdef size_t tag_id(str name):
    return _probe.create_node(name).tag_id


cdef inline Text text_in(Node node) noexcept:
    return Text((<LexborDomText *>node).data, (<LexborDomText *>node).length)


cdef inline Text tag_name(Node element) noexcept:
    cdef Text name = Text(NULL, 0)
    name.data = _element_name(element, &name.size)
    return name


cdef inline Text name_of(void *attribute) noexcept:
    cdef Text name
    name.data = _attribute_name(attribute, &name.size)
    return name


cdef inline Text value_of(void *attribute) noexcept:
    cdef Text value = Text(NULL, 0)
    value.data = _attribute_value(attribute, &value.size)
    return value


cdef inline bint is_element(size_t tag) noexcept:
    # The ids of text, the document, comments and the doctype come first.
    return tag > COMMENT_TAG + 1


cdef inline Node following(Node node, Node root) noexcept:
    """The next node of `root` in document order, or NULL."""
    cdef Node found = first_child(node)
    while found == NULL and node != root:
        found, node = next_sibling(node), parent_of(node)
    return found


cdef LexborNode wrapped(Node node, object tree):
    cdef LexborNode wrapper = LexborNode.__new__(LexborNode)
    wrapper.node, wrapper.parser = node, tree
    return wrapper


cdef inline str decoded(Text text):
    return PyUnicode_DecodeUTF8(text.data, text.size, "replace") if text.size else ""


cdef inline bint equals(Text text, const char *word) noexcept:
    return text.size == strlen(word) and memcmp(text.data, word, text.size) == 0


cdef inline bint holds_at(Text text, size_t start, const char *word, bint in_any_case) noexcept:
    """`word` is in lower case."""
    cdef size_t at
    cdef char letter
    if start + strlen(word) > text.size:
        return False
    for at in range(strlen(word)):
        letter = text.data[start + at]
        if (letter | 32 if in_any_case and c"A" <= letter <= c"Z" else letter) != word[at]:
            return False
    return True


cdef inline bint holds(Text text, const char *word, bint in_any_case=False) noexcept:
    cdef size_t start
    for start in range(text.size):
        if text.data[start] | 32 == word[0] | 32 and holds_at(text, start, word, in_any_case):
            return True
    return False


cdef inline bint attribute(Node node, const char *name, Text *value) noexcept:
    cdef void *found = first_attribute(node)
    while found != NULL and not equals(name_of(found), name):
        found = next_attribute(found)
    value[0] = value_of(found) if found != NULL else Text(NULL, 0)
    return found != NULL
