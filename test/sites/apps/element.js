import ElementPlus from "element-plus";
import "element-plus/dist/index.css";
import { createApp, reactive } from "vue/dist/vue.esm-bundler.js";
import { FRUITS, numbered, PEOPLE } from "./data.js";

window.state = reactive({
  title: "",
  fruit: "",
  tags: [],
  city: "",
  day: "",
  seats: 1,
  level: 10,
  live: false,
  plan: "Free",
  place: [],
  page: 1,
  chosen: [],
  node: "",
  street: "",
});

const template = `<el-form label-width="90px" style="display: grid; grid-template-columns: 1fr 1fr; gap: 0 20px">
  <el-form-item label="Title"><el-input v-model="s.title" maxlength="12" /></el-form-item>
  <el-form-item label="Fruit"><el-select v-model="s.fruit"><el-option v-for="f in FRUITS" :value="f" /></el-select></el-form-item>
  <el-form-item label="Tags"><el-select v-model="s.tags" multiple filterable><el-option v-for="f in FRUITS" :value="f" /></el-select></el-form-item>
  <el-form-item label="City"><el-select-v2 v-model="s.city" :options="cities" /></el-form-item>
  <el-form-item label="Day"><el-date-picker v-model="s.day" value-format="YYYY-MM-DD" /></el-form-item>
  <el-form-item label="Seats"><el-input-number v-model="s.seats" :min="1" :max="10" /></el-form-item>
  <el-form-item label="Level"><el-slider v-model="s.level" /></el-form-item>
  <el-form-item label="Live"><el-switch v-model="s.live" /></el-form-item>
  <el-form-item label="Plan"><el-radio-group v-model="s.plan"><el-radio value="Free">Free</el-radio><el-radio value="Pro">Pro</el-radio></el-radio-group></el-form-item>
  <el-form-item label="Place"><el-cascader v-model="s.place" :options="places" /></el-form-item>
  <el-table :data="people" @selection-change="s.chosen = $event.map((row) => row.name)">
    <el-table-column type="selection" /><el-table-column prop="name" label="Name" /><el-table-column prop="age" label="Age" />
  </el-table>
  <el-tree :data="files" @node-click="s.node = $event.label" />
  <el-dropdown @command="s.command = $event"><span>Account</span>
    <template #dropdown><el-dropdown-menu><el-dropdown-item command="out">Sign out</el-dropdown-item></el-dropdown-menu></template>
  </el-dropdown>
  <el-pagination v-model:current-page="s.page" :total="50" layout="prev, pager, next" />
</el-form>`;

const branch = (label, ...children) => ({ label, value: label, children });
const setup = () => ({
  s: window.state,
  FRUITS,
  people: PEOPLE.slice(0, 3),
  cities: numbered("City", 120).map((label) => ({ label, value: label })),
  places: [branch("Europe", branch("Oslo"), branch("Rome"))],
  files: [branch("src", branch("main.ts"))],
});
createApp({ template, setup }).use(ElementPlus).mount("#app");
