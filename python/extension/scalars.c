/* collml.runtime._scalars: calls for one collision, where cffi would cost more than the library.
 *
 * It only moves numbers between Python objects and arrays. Whatever is not plain floats and
 * integers, or is refused by the library, gives None; the caller then takes the general route,
 * which converts units and words the errors. Functions come as addresses, so that any library that
 * collml.load opened can be called. */
#include <Python.h>

#include <collml.h>

typedef int predict_function(int model, int given, const int *inputs, const double *values,
                             int wanted, const int *outputs, double *results);

enum {
    POSITIONAL = COLLML_IN_CORE_IMPACTOR + 1, /* inputs that Library.predict names */
    MOST_INPUTS = COLLML_INPUTS + COLLML_MAX_OWN + 1,
    UNPACKED = COLLML_OUT_REGIME + 1 /* outputs that an Outcome holds as a tuple, before status */
};

static int read_number(PyObject *object, double *number) {
    if (!PyFloat_Check(object) && !PyLong_CheckExact(object)) {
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

/* tuple.__new__(type, items), which takes over the reference to `items`. */
static PyObject *as_subclass(PyObject *type, PyObject *items) {
    const newfunc make = (newfunc)(uintptr_t)PyType_GetSlot(&PyTuple_Type, Py_tp_new);
    PyObject *arguments = PyTuple_Pack(1, items);
    PyObject *made = arguments ? make((PyTypeObject *)type, arguments, NULL) : NULL;
    Py_XDECREF(arguments);
    Py_DECREF(items);
    return made;
}

static PyObject *make_outcome(PyObject *type, PyObject *names, const double *results, int status) {
    PyObject *items = PyTuple_New(UNPACKED + 1);
    int made = items && put(items, UNPACKED, PyLong_FromLong(status));
    for (int i = 0; made && i < UNPACKED; i++) {
        made = put(items, i,
                   i == COLLML_OUT_REGIME ? PyLong_FromLong((long)results[i])
                                          : PyFloat_FromDouble(results[i]));
    }
    if (!made) {
        Py_XDECREF(items);
        return NULL;
    }
    PyObject *outcome = as_subclass(type, items);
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

#define FAST_METHOD(function)                                                                      \
    { #function, (PyCFunction)(void (*)(void))(function), METH_FASTCALL, NULL }

static PyMethodDef methods[] = {FAST_METHOD(predict), {NULL, NULL, 0, NULL}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "collml.runtime._scalars",
                                 .m_methods = methods};

PyMODINIT_FUNC PyInit__scalars(void) {
    return PyModuleDef_Init(&definition);
}
