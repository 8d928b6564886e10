! The array layouts of 0.1.0, which are frozen
!
! Length of an outcome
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
! Length of a body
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
