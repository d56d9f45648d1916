// jest's Node environment, with an ordinary global object. By default Node answers each use of a global, such as `Map`
// or `JSON`, through a call into C++. Before 20.18, it still does here.
const vm = require("node:vm");
const { TestEnvironment } = require("jest-environment-node");

module.exports = class extends TestEnvironment {
  constructor(...args) {
    const { createContext } = vm;
    vm.createContext = () => createContext(vm.constants?.DONT_CONTEXTIFY);
    try {
      super(...args);
    } finally {
      vm.createContext = createContext;
    }
  }
};
