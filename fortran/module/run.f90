! The run layer.
module collml_running
  use collml_constants
  implicit none
  public
end module collml_running
