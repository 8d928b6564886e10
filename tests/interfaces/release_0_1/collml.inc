! Constants for Fortran callers that use no module; valid in fixed and
! free form. collml.h documents them, and docs/fortran.md the calls.
!
! Statuses
      integer COLLML_OK
      parameter (COLLML_OK = 0)
      integer COLLML_EXTRAPOLATED
      parameter (COLLML_EXTRAPOLATED = 1)
      integer COLLML_NO_COLLISION
      parameter (COLLML_NO_COLLISION = 2)
      integer COLLML_BAD_M_TARGET
      parameter (COLLML_BAD_M_TARGET = -1)
      integer COLLML_BAD_MASS_RATIO
      parameter (COLLML_BAD_MASS_RATIO = -2)
      integer COLLML_BAD_V_RATIO
      parameter (COLLML_BAD_V_RATIO = -3)
      integer COLLML_BAD_ANGLE_DEG
      parameter (COLLML_BAD_ANGLE_DEG = -4)
      integer COLLML_BAD_CORE_TARGET
      parameter (COLLML_BAD_CORE_TARGET = -5)
      integer COLLML_BAD_CORE_IMPACTOR
      parameter (COLLML_BAD_CORE_IMPACTOR = -6)
      integer COLLML_BAD_MODEL
      parameter (COLLML_BAD_MODEL = -7)
      integer COLLML_BAD_DRAW
      parameter (COLLML_BAD_DRAW = -8)
      integer COLLML_NULL_POINTER
      parameter (COLLML_NULL_POINTER = -9)
      integer COLLML_BAD_MASS
      parameter (COLLML_BAD_MASS = -10)
      integer COLLML_BAD_RADIUS
      parameter (COLLML_BAD_RADIUS = -11)
      integer COLLML_BAD_CORE
      parameter (COLLML_BAD_CORE = -12)
      integer COLLML_BAD_POS
      parameter (COLLML_BAD_POS = -13)
      integer COLLML_BAD_VEL
      parameter (COLLML_BAD_VEL = -14)
      integer COLLML_BAD_SPIN
      parameter (COLLML_BAD_SPIN = -15)
      integer COLLML_BAD_UNITS
      parameter (COLLML_BAD_UNITS = -16)
      integer COLLML_BAD_INFLATION
      parameter (COLLML_BAD_INFLATION = -17)
      integer COLLML_BAD_RADIUS_EXPONENT
      parameter (COLLML_BAD_RADIUS_EXPONENT = -18)
      integer COLLML_BAD_MIN_MASS
      parameter (COLLML_BAD_MIN_MASS = -19)
      integer COLLML_BAD_MAX_COUNT
      parameter (COLLML_BAD_MAX_COUNT = -20)
      integer COLLML_BAD_HIT
      parameter (COLLML_BAD_HIT = -21)
      integer COLLML_BAD_SIZE
      parameter (COLLML_BAD_SIZE = -22)
!
! Models
      integer COLLML_MODEL_DEFAULT
      parameter (COLLML_MODEL_DEFAULT = 0)
      integer COLLML_MODEL_VALENCIA2019
      parameter (COLLML_MODEL_VALENCIA2019 = 1)
      integer COLLML_MODEL_LS12
      parameter (COLLML_MODEL_LS12 = 2)
      integer COLLML_MODEL_GABRIEL_REFIT
      parameter (COLLML_MODEL_GABRIEL_REFIT = 3)
      integer COLLML_MODEL_MERGE
      parameter (COLLML_MODEL_MERGE = 4)
      integer COLLML_MODEL_COUNT
      parameter (COLLML_MODEL_COUNT = 5)
!
! Regimes
      integer COLLML_REGIME_NONE
      parameter (COLLML_REGIME_NONE = -1)
      integer COLLML_REGIME_PERFECT_ACCRETION
      parameter (COLLML_REGIME_PERFECT_ACCRETION = 0)
      integer COLLML_REGIME_PARTIAL_ACCRETION
      parameter (COLLML_REGIME_PARTIAL_ACCRETION = 1)
      integer COLLML_REGIME_HIT_AND_RUN
      parameter (COLLML_REGIME_HIT_AND_RUN = 2)
      integer COLLML_REGIME_EROSION
      parameter (COLLML_REGIME_EROSION = 3)
!
! Units
      integer COLLML_UNITS_SI
      parameter (COLLML_UNITS_SI = 0)
      integer COLLML_UNITS_CGS
      parameter (COLLML_UNITS_CGS = 1)
      integer COLLML_UNITS_AU_DAY
      parameter (COLLML_UNITS_AU_DAY = 2)
      integer COLLML_UNITS_AU_YEAR
      parameter (COLLML_UNITS_AU_YEAR = 3)
      integer COLLML_UNITS_AU_G1
      parameter (COLLML_UNITS_AU_G1 = 4)
!
! Most fragments from one call
      integer COLLML_MAX_FRAGMENTS
      parameter (COLLML_MAX_FRAGMENTS = 256)
!
      double precision COLLML_DEFAULT_CORE
      parameter (COLLML_DEFAULT_CORE = 0.3d0)
!
! Indices in an outcome
      integer COLLML_OUT_XI
      parameter (COLLML_OUT_XI = 1)
      integer COLLML_OUT_XI_SIGMA
      parameter (COLLML_OUT_XI_SIGMA = 2)
      integer COLLML_OUT_M_LARGEST
      parameter (COLLML_OUT_M_LARGEST = 3)
      integer COLLML_OUT_M_SECOND
      parameter (COLLML_OUT_M_SECOND = 4)
      integer COLLML_OUT_M_DEBRIS
      parameter (COLLML_OUT_M_DEBRIS = 5)
      integer COLLML_OUT_CORE_LARGEST
      parameter (COLLML_OUT_CORE_LARGEST = 6)
      integer COLLML_OUT_CORE_SECOND
      parameter (COLLML_OUT_CORE_SECOND = 7)
      integer COLLML_OUT_P_RUNNER
      parameter (COLLML_OUT_P_RUNNER = 8)
      integer COLLML_OUT_SIZE
      parameter (COLLML_OUT_SIZE = 8)
!
! Indices in the settings
      integer COLLML_SET_G
      parameter (COLLML_SET_G = 1)
      integer COLLML_SET_EARTH_MASS
      parameter (COLLML_SET_EARTH_MASS = 2)
      integer COLLML_SET_INFLATION
      parameter (COLLML_SET_INFLATION = 3)
      integer COLLML_SET_RADIUS_EXPONENT
      parameter (COLLML_SET_RADIUS_EXPONENT = 4)
      integer COLLML_SET_MIN_MASS
      parameter (COLLML_SET_MIN_MASS = 5)
      integer COLLML_SET_MODEL
      parameter (COLLML_SET_MODEL = 6)
      integer COLLML_SET_CONFIRMED
      parameter (COLLML_SET_CONFIRMED = 7)
      integer COLLML_SET_SIZE
      parameter (COLLML_SET_SIZE = 7)
!
! Indices in a body; vectors take three
      integer COLLML_BODY_MASS
      parameter (COLLML_BODY_MASS = 1)
      integer COLLML_BODY_RADIUS
      parameter (COLLML_BODY_RADIUS = 2)
      integer COLLML_BODY_POS
      parameter (COLLML_BODY_POS = 3)
      integer COLLML_BODY_VEL
      parameter (COLLML_BODY_VEL = 6)
      integer COLLML_BODY_CORE
      parameter (COLLML_BODY_CORE = 9)
      integer COLLML_BODY_SPIN
      parameter (COLLML_BODY_SPIN = 10)
      integer COLLML_BODY_SIZE
      parameter (COLLML_BODY_SIZE = 12)
!
! Indices in a hit; bodies take COLLML_BODY_SIZE
      integer COLLML_HIT_LARGEST
      parameter (COLLML_HIT_LARGEST = 1)
      integer COLLML_HIT_RUNNER
      parameter (COLLML_HIT_RUNNER = 13)
      integer COLLML_HIT_DEBRIS
      parameter (COLLML_HIT_DEBRIS = 25)
      integer COLLML_HIT_DEBRIS_AXIS
      parameter (COLLML_HIT_DEBRIS_AXIS = 37)
      integer COLLML_HIT_V_RATIO
      parameter (COLLML_HIT_V_RATIO = 40)
      integer COLLML_HIT_ANGLE_DEG
      parameter (COLLML_HIT_ANGLE_DEG = 41)
      integer COLLML_HIT_XI
      parameter (COLLML_HIT_XI = 42)
      integer COLLML_HIT_XI_SIGMA
      parameter (COLLML_HIT_XI_SIGMA = 43)
      integer COLLML_HIT_P_RUNNER
      parameter (COLLML_HIT_P_RUNNER = 44)
      integer COLLML_HIT_ORBITAL_ENERGY
      parameter (COLLML_HIT_ORBITAL_ENERGY = 45)
      integer COLLML_HIT_ENERGY_LOSS
      parameter (COLLML_HIT_ENERGY_LOSS = 46)
      integer COLLML_HIT_COUNT
      parameter (COLLML_HIT_COUNT = 47)
      integer COLLML_HIT_TARGET
      parameter (COLLML_HIT_TARGET = 48)
      integer COLLML_HIT_REGIME
      parameter (COLLML_HIT_REGIME = 49)
      integer COLLML_HIT_STATUS
      parameter (COLLML_HIT_STATUS = 50)
      integer COLLML_HIT_SIZE
      parameter (COLLML_HIT_SIZE = 50)
