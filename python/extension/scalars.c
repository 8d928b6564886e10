/* collml.runtime._scalars: calls for one collision, where cffi would cost more than the library.
 *
 * It only moves numbers between Python objects and arrays. Whatever is not plain floats and
 * integers, or is refused by the library, gives None; the caller then takes the general route,
 * which converts units and words the errors. Functions come as addresses, so that any library that
 * collml.load opened can be called. */
#include <Python.h>

#include <collml.h>
#include <string.h>

typedef int predict_function(int model, int given, const int *inputs, const double *values,
                             int wanted, const int *outputs, double *results);
typedef int resolve_function(int setting_count, const double *settings, int fields, const double *a,
                             const double *b, double draw, double *bodies, int result_count,
                             double *results);

enum {
    POSITIONAL = COLLML_IN_CORE_IMPACTOR + 1, /* inputs that Library.predict names */
    MOST_INPUTS = COLLML_INPUTS + COLLML_MAX_OWN + 1,
    UNPACKED = COLLML_OUT_REGIME + 1 /* outputs that an Outcome holds as a tuple, before status */
};

static int read_number(PyObject *object, double *number) {
    if (!PyLong_CheckExact(object) && !PyFloat_Check(object)) {
        return 0;
    }
    *number = PyFloat_AsDouble(object);
    if (*number == -1 && PyErr_Occurred()) {
        PyErr_Clear();
        return 0;
    }
    return 1;
}

/* Gives the tuple a new item. Returns 0 if making the item failed. */
static int put(PyObject *tuple, Py_ssize_t index, PyObject *item) {
    return item && PyTuple_SetItem(tuple, index, item) == 0;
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
        if (!value || PyObject_GenericSetAttr(outcome, PyTuple_GetItem(names, i), value) < 0) {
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
        PyObject *index = PyDict_GetItem(PyTuple_GetItem(plan, INDICES), name);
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
        (predict_function *)(uintptr_t)PyLong_AsVoidPtr(PyTuple_GetItem(plan, ADDRESS));
    const int model = (int)PyLong_AsLong(PyTuple_GetItem(plan, MODEL));
    const int status = function(model, given, inputs, values, COLLML_OUTPUTS, outputs, results);
    if (status < 0) {
        Py_RETURN_NONE;
    }
    return make_outcome(PyTuple_GetItem(plan, OUTCOME_TYPE), PyTuple_GetItem(plan, OUTPUT_NAMES),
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
            read =
                read_number((is_tuple ? PyTuple_GetItem : PyList_GetItem)(object, k), &vector[k]);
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
    Py_ssize_t index = 0;
    for (int field = 0; field < COLLML_BODY_FIELDS; field += is_vector(field) ? 3 : 1) {
        PyObject *item = PyTuple_GetItem(body, index++);
        if (!item || !(is_vector(field) ? read_vector : read_number)(item, &fields[field])) {
            return 0;
        }
    }
    return index == PyTuple_Size(body);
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
    PyObject *items = new_tuple(type, COLLML_BODY_FIELDS - 3 * 2);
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
    double made;
    if (count != 2 || PyBytes_Size(arguments[1]) < COLLML_RESULT_FIELDS * (Py_ssize_t)sizeof made) {
        return PyErr_Format(PyExc_TypeError, "remnants takes a type and the doubles of a hit");
    }
    memcpy(&made, PyBytes_AsString(arguments[1]) + COLLML_RESULT_COUNT * sizeof made, sizeof made);
    return make_bodies(arguments[0], arguments[1], COLLML_RESULT_FIELDS, (made > 0) + (made > 1));
}

/* Whether `given` are the very objects in `known`. Equal ones might differ in their units. */
static int are_the_same(PyObject *known, PyObject *const *given, Py_ssize_t count) {
    int same = PyTuple_Size(known) == count;
    for (Py_ssize_t i = 0; same && i < count; i++) {
        same = PyTuple_GetItem(known, i) == given[i];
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
    if (hit && (PyObject_GenericSetAttr(hit, PyTuple_GetItem(names, 0), bytes) < 0 ||
                PyObject_GenericSetAttr(hit, PyTuple_GetItem(names, 1), settings) < 0)) {
        Py_CLEAR(hit);
    }
    Py_XDECREF(bytes);
    return hit;
}

static PyObject *resolve(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    enum {
        ADDRESS,
        OPTIONS,
        SETTINGS,
        HIT_TYPE,
        SLOT_NAMES
    };
    (void)module;
    if (count < 4) {
        return PyErr_Format(PyExc_TypeError, "resolve takes a plan, a, b, a draw and options");
    }
    PyObject *plan = arguments[0];
    double settings[COLLML_SETTING_FIELDS];
    double a[COLLML_BODY_FIELDS];
    double b[COLLML_BODY_FIELDS];
    double draw;
    if (plan == Py_None ||
        !are_the_same(PyTuple_GetItem(plan, OPTIONS), &arguments[4], count - 4) ||
        PyBytes_Size(PyTuple_GetItem(plan, SETTINGS)) != sizeof settings ||
        !read_body(arguments[1], a) || !read_body(arguments[2], b) ||
        !read_number(arguments[3], &draw)) {
        PyErr_Clear();
        Py_RETURN_NONE;
    }
    memcpy(settings, PyBytes_AsString(PyTuple_GetItem(plan, SETTINGS)), sizeof settings);
    double out[COLLML_RESULT_FIELDS + (COLLML_PARTS + COLLML_MAX_FRAGMENTS) * COLLML_BODY_FIELDS];
    resolve_function *function =
        (resolve_function *)(uintptr_t)PyLong_AsVoidPtr(PyTuple_GetItem(plan, ADDRESS));
    if (function(COLLML_SETTING_FIELDS, settings, COLLML_BODY_FIELDS, a, b, draw,
                 &out[COLLML_RESULT_FIELDS], COLLML_RESULT_FIELDS, out) < 0) {
        Py_RETURN_NONE;
    }
    return make_hit(PyTuple_GetItem(plan, HIT_TYPE), PyTuple_GetItem(plan, SLOT_NAMES), out,
                    PyTuple_GetItem(plan, SETTINGS));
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
