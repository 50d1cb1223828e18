// Succeeds if the installed libraries can read the bake that it is given.
#include <aglow/bakefile.h>

int main(int argumentCount, char** arguments) {
    const auto file = aglow::BakeFile::open(arguments[argumentCount - 1]);
    return file && file->all() && file->index().statistics().probes != 0 ? 0 : 1;
}
