/* collml.runtime._scalars: calls for one collision, where cffi would cost more than the library.
 *
 * It only moves numbers between Python objects and arrays. Whatever is not plain floats and
 * integers, or is refused by the library, gives None; the caller then takes the general route,
 * which converts units and words the errors. Functions come as addresses, so that any library that
 * collml.load opened can be called. */
#include <Python.h>

#include <collml.h>
#include <string.h>

/* The wheel keeps to the stable ABI, which has only the checked forms of these. */
#ifdef Py_LIMITED_API
#define PyFloat_AS_DOUBLE PyFloat_AsDouble
#define PyList_GET_ITEM PyList_GetItem
#define PyTuple_GET_ITEM PyTuple_GetItem
#define PyTuple_SET_ITEM PyTuple_SetItem
#endif

typedef int predict_function(int model, int given, const int *inputs, const double *values,
                             int wanted, const int *outputs, double *results);
typedef int resolve_function(int setting_count, const double *settings, int fields, const double *a,
                             const double *b, double draw, double *bodies, int result_count,
                             double *results);

enum {
    POSITIONAL = COLLML_IN_CORE_IMPACTOR + 1, /* inputs that Library.predict names */
    BODY_ITEMS = COLLML_BODY_FIELDS - 3 * 2,  /* each of three vectors is one item */
    MOST_INPUTS = COLLML_INPUTS + COLLML_MAX_OWN + 1,
    UNPACKED = COLLML_OUT_REGIME + 1 /* outputs that an Outcome holds as a tuple, before status */
};

static inline int read_number(PyObject *object, double *number) {
    if (!PyLong_CheckExact(object)) {
        const int is_float = PyFloat_Check(object);
        *number = is_float ? PyFloat_AS_DOUBLE(object) : 0;
        return is_float;
    }
    *number = PyLong_AsDouble(object);
    const int overflowed = *number == -1 && PyErr_Occurred();
    if (overflowed) {
        PyErr_Clear();
    }
    return !overflowed;
}

/* Gives the tuple a new item. Returns 0 if making the item failed. */
static int put(PyObject *tuple, Py_ssize_t index, PyObject *item) {
    if (item) {
        PyTuple_SET_ITEM(tuple, index, item);
    }
    return item != NULL;
}

/* An empty instance of a subclass of tuple, for `put` to fill. */
static PyObject *new_tuple(PyObject *type, Py_ssize_t size) {
    if (Py_Version < 0x030e0000) {
        return PyType_GenericAlloc((PyTypeObject *)type, size);
    }
    /* From 3.14 a tuple has a hidden field, which only its own constructor sets. */
    PyObject *items = PyTuple_New(size);
    for (Py_ssize_t i = 0; items && i < size; i++) {
        put(items, i, Py_NewRef(Py_None));
    }
    return items ? PyObject_CallMethod((PyObject *)&PyTuple_Type, "__new__", "ON", type, items)
                 : NULL;
}

static PyObject *make_outcome(PyObject *type, PyObject *names, const double *results, int status) {
    PyObject *outcome = new_tuple(type, UNPACKED + 1);
    for (int i = 0; outcome && i <= UNPACKED; i++) {
        PyObject *value = i == UNPACKED            ? PyLong_FromLong(status)
                          : i == COLLML_OUT_REGIME ? PyLong_FromLong((long)results[i])
                                                   : PyFloat_FromDouble(results[i]);
        if (!put(outcome, i, value)) {
            Py_CLEAR(outcome);
        }
    }
    for (int i = UNPACKED; outcome && i < COLLML_OUTPUTS; i++) {
        PyObject *value = PyFloat_FromDouble(results[i]);
        if (!value || PyObject_GenericSetAttr(outcome, PyTuple_GET_ITEM(names, i), value) < 0) {
            Py_CLEAR(outcome);
        }
        Py_XDECREF(value);
    }
    return outcome;
}

static PyObject *predict(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    enum {
        ADDRESS,
        MODEL,
        INDICES,
        OUTCOME_TYPE,
        OUTPUT_NAMES
    };
    (void)module;
    if (count != 2 + POSITIONAL) {
        return PyErr_Format(PyExc_TypeError, "predict takes a plan, keywords and six inputs");
    }
    PyObject *plan = arguments[0];
    int inputs[MOST_INPUTS];
    double values[MOST_INPUTS];
    int given = 0;
    for (; given < POSITIONAL; given++) {
        inputs[given] = given;
        if (!read_number(arguments[2 + given], &values[given])) {
            Py_RETURN_NONE;
        }
    }
    PyObject *name;
    PyObject *value;
    for (Py_ssize_t place = 0; PyDict_Next(arguments[1], &place, &name, &value); given++) {
        PyObject *index = PyDict_GetItem(PyTuple_GET_ITEM(plan, INDICES), name);
        if (!index || given == MOST_INPUTS || !read_number(value, &values[given])) {
            Py_RETURN_NONE;
        }
        inputs[given] = (int)PyLong_AsLong(index);
    }
    int outputs[COLLML_OUTPUTS];
    for (int i = 0; i < COLLML_OUTPUTS; i++) {
        outputs[i] = i;
    }
    double results[COLLML_OUTPUTS];
    predict_function *function =
        (predict_function *)(uintptr_t)PyLong_AsVoidPtr(PyTuple_GET_ITEM(plan, ADDRESS));
    const int model = (int)PyLong_AsLong(PyTuple_GET_ITEM(plan, MODEL));
    const int status = function(model, given, inputs, values, COLLML_OUTPUTS, outputs, results);
    if (status < 0) {
        Py_RETURN_NONE;
    }
    return make_outcome(PyTuple_GET_ITEM(plan, OUTCOME_TYPE), PyTuple_GET_ITEM(plan, OUTPUT_NAMES),
                        results, status);
}

static int is_vector(int field) {
    return field == COLLML_BODY_POS || field == COLLML_BODY_VEL || field == COLLML_BODY_SPIN;
}

/* A subclass might carry a unit. */
static int is_plain_array(PyObject *object) {
    PyObject *name = PyType_GetName(Py_TYPE(object));
    const int plain = name && PyUnicode_CompareWithASCIIString(name, "ndarray") == 0;
    Py_XDECREF(name);
    return plain;
}

static int read_vector(PyObject *object, double *vector) {
    const int is_tuple = PyTuple_CheckExact(object);
    if (is_tuple || PyList_CheckExact(object)) {
        int read = Py_SIZE(object) == 3;
        for (int k = 0; read && k < 3; k++) {
            read = read_number(is_tuple ? PyTuple_GET_ITEM(object, k) : PyList_GET_ITEM(object, k),
                               &vector[k]);
        }
        return read;
    }
    int read = is_plain_array(object) && PySequence_Size(object) == 3;
    for (int k = 0; read && k < 3; k++) {
        PyObject *item = PySequence_GetItem(object, k);
        read = item && read_number(item, &vector[k]);
        Py_XDECREF(item);
    }
    return read;
}

/* May leave an exception set when it fails. */
static int read_body(PyObject *body, double *fields) {
    int read = PyTuple_Check(body) && Py_SIZE(body) == BODY_ITEMS;
    for (int index = 0, field = 0; read && index < BODY_ITEMS; index++) {
        PyObject *item = PyTuple_GET_ITEM(body, index);
        read = is_vector(field) ? read_vector(item, &fields[field])
                                : read_number(item, &fields[field]);
        field += is_vector(field) ? 3 : 1;
    }
    return read;
}

static PyObject *make_vector(const double *vector) {
    PyObject *items = PyTuple_New(3);
    for (int k = 0; items && k < 3; k++) {
        if (!put(items, k, PyFloat_FromDouble(vector[k]))) {
            Py_CLEAR(items);
        }
    }
    return items;
}

static PyObject *make_body(PyObject *type, const double *fields) {
    PyObject *items = new_tuple(type, BODY_ITEMS);
    Py_ssize_t index = 0;
    for (int field = 0; items && field < COLLML_BODY_FIELDS; field += is_vector(field) ? 3 : 1) {
        if (!put(items, index++,
                 is_vector(field) ? make_vector(&fields[field])
                                  : PyFloat_FromDouble(fields[field]))) {
            Py_CLEAR(items);
        }
    }
    return items;
}

/* `count` bodies from bytes that hold doubles, starting with double number `start`. */
static PyObject *make_bodies(PyObject *type, PyObject *doubles, Py_ssize_t start,
                             Py_ssize_t count) {
    const Py_ssize_t numbers = PyBytes_Size(doubles) / (Py_ssize_t)sizeof(double);
    if (start < 0 || count < 0 || start > numbers ||
        count > (numbers - start) / COLLML_BODY_FIELDS) {
        return PyErr_Format(PyExc_IndexError, "the bytes do not hold these bodies");
    }
    const char *bytes = PyBytes_AsString(doubles);
    PyObject *made = bytes ? PyTuple_New(count) : NULL;
    for (Py_ssize_t i = 0; made && i < count; i++) {
        double fields[COLLML_BODY_FIELDS];
        memcpy(fields, bytes + (start + i * COLLML_BODY_FIELDS) * sizeof(double), sizeof fields);
        if (!put(made, i, make_body(type, fields))) {
            Py_CLEAR(made);
        }
    }
    return made;
}

static PyObject *bodies(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    (void)module;
    if (count != 4) {
        return PyErr_Format(PyExc_TypeError, "bodies takes a type, bytes, a start and a count");
    }
    return make_bodies(arguments[0], arguments[1], PyLong_AsSsize_t(arguments[2]),
                       PyLong_AsSsize_t(arguments[3]));
}

static PyObject *remnants(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    (void)module;
    if (count != 3) {
        return PyErr_Format(PyExc_TypeError, "remnants takes a type, a slot's name and a hit");
    }
    PyObject *doubles = PyObject_GetAttr(arguments[2], arguments[1]);
    if (!doubles) {
        return NULL;
    }
    double made = 0;
    if (PyBytes_Size(doubles) >= COLLML_RESULT_FIELDS * (Py_ssize_t)sizeof made) {
        memcpy(&made, PyBytes_AsString(doubles) + COLLML_RESULT_COUNT * sizeof made, sizeof made);
    }
    PyObject *found =
        make_bodies(arguments[0], doubles, COLLML_RESULT_FIELDS, (made > 0) + (made > 1));
    Py_DECREF(doubles);
    return found;
}

/* Whether two dicts hold the very same objects. Equal ones might differ in their units. */
static int are_the_same(PyObject *known, PyObject *given) {
    int same = PyDict_Size(known) == PyDict_Size(given);
    PyObject *name;
    PyObject *value;
    for (Py_ssize_t place = 0; same && PyDict_Next(given, &place, &name, &value);) {
        same = PyDict_GetItem(known, name) == value;
    }
    return same;
}

/* An instance of `type` whose two slots, which `names` lists, hold `doubles` and `settings`. */
static PyObject *make_hit(PyObject *type, PyObject *names, const double *doubles,
                          PyObject *settings) {
    const Py_ssize_t made = COLLML_PARTS + (Py_ssize_t)doubles[COLLML_RESULT_FRAGMENTS];
    const Py_ssize_t count = COLLML_RESULT_FIELDS + made * COLLML_BODY_FIELDS;
    PyObject *bytes =
        PyBytes_FromStringAndSize((const char *)doubles, count * (Py_ssize_t)sizeof *doubles);
    PyObject *hit = bytes ? PyType_GenericAlloc((PyTypeObject *)type, 0) : NULL;
    if (hit && (PyObject_GenericSetAttr(hit, PyTuple_GET_ITEM(names, 0), bytes) < 0 ||
                PyObject_GenericSetAttr(hit, PyTuple_GET_ITEM(names, 1), settings) < 0)) {
        Py_CLEAR(hit);
    }
    Py_XDECREF(bytes);
    return hit;
}

static PyObject *resolve(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    enum {
        UNITS,
        MODEL,
        OPTIONS,
        SETTINGS,
        ADDRESS,
        HIT_TYPE,
        SLOT_NAMES
    };
    (void)module;
    if (count != 7) {
        return PyErr_Format(PyExc_TypeError,
                            "resolve takes a plan, a, b, draw, units, model, options");
    }
    PyObject *plan = arguments[0];
    double settings[COLLML_SETTING_FIELDS];
    double a[COLLML_BODY_FIELDS];
    double b[COLLML_BODY_FIELDS];
    double draw;
    if (plan == Py_None || PyTuple_GET_ITEM(plan, UNITS) != arguments[4] ||
        PyTuple_GET_ITEM(plan, MODEL) != arguments[5] ||
        !are_the_same(PyTuple_GET_ITEM(plan, OPTIONS), arguments[6]) ||
        PyBytes_Size(PyTuple_GET_ITEM(plan, SETTINGS)) != sizeof settings ||
        !read_body(arguments[1], a) || !read_body(arguments[2], b) ||
        !read_number(arguments[3], &draw)) {
        PyErr_Clear();
        Py_RETURN_NONE;
    }
    memcpy(settings, PyBytes_AsString(PyTuple_GET_ITEM(plan, SETTINGS)), sizeof settings);
    double out[COLLML_RESULT_FIELDS + (COLLML_PARTS + COLLML_MAX_FRAGMENTS) * COLLML_BODY_FIELDS];
    resolve_function *function =
        (resolve_function *)(uintptr_t)PyLong_AsVoidPtr(PyTuple_GET_ITEM(plan, ADDRESS));
    if (function(COLLML_SETTING_FIELDS, settings, COLLML_BODY_FIELDS, a, b, draw,
                 &out[COLLML_RESULT_FIELDS], COLLML_RESULT_FIELDS, out) < 0) {
        Py_RETURN_NONE;
    }
    return make_hit(PyTuple_GET_ITEM(plan, HIT_TYPE), PyTuple_GET_ITEM(plan, SLOT_NAMES), out,
                    PyTuple_GET_ITEM(plan, SETTINGS));
}

#define FAST_METHOD(function)                                                                      \
    { #function, (PyCFunction)(void (*)(void))(function), METH_FASTCALL, NULL }

static PyMethodDef methods[] = {FAST_METHOD(predict),
                                FAST_METHOD(resolve),
                                FAST_METHOD(bodies),
                                FAST_METHOD(remnants),
                                {NULL, NULL, 0, NULL}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "collml.runtime._scalars",
                                 .m_methods = methods};

PyMODINIT_FUNC PyInit__scalars(void) {
    return PyModuleDef_Init(&definition);
}
